"""A store's alerts: due until they are given, muted, watched, and sent through Apprise."""

import json
import logging
import shutil
import socketserver
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import polars as pl
import pytest

import lexadapt
from lexadapt.alerts.delivery import VARIABLE, message
from tests.store.made_up import BASE, ask, day, files, hotel_reviews

SECRET = "s3cr3t-t0ken"


def bedbugs(count, days, seed=2, **keywords):
    frame = hotel_reviews(count, seed, days=days, share=0, **keywords)
    return frame.with_columns(text="The bedbugs were awful. " + pl.col("text"))


def fail(_summary):
    raise OSError("No space left on device")


@pytest.fixture(scope="module")
def untold(tmp_path_factory):
    """A first run found an old incident and one that goes on, and then could not print."""
    folder = tmp_path_factory.mktemp("untold")
    steady = hotel_reviews(900, 1, days=lambda row: day(row // 10), share=0.85)
    collapse = hotel_reviews(25, 3, days=lambda _: day(40), share=0)
    frame = pl.concat([steady, collapse, bedbugs(15, lambda _: day(89))])
    # The alerts' own queries have a column of this name.
    frame.with_columns(period=pl.format("v{}", pl.int_range(pl.len()) % 7)).write_csv(
        folder / "a.csv"
    )
    with pytest.raises(lexadapt.LexadaptError, match="No space"):
        lexadapt.run(folder / "a.csv", folder / "store", base=BASE, keep="period", show=fail)
    return folder


@pytest.fixture
def run(untold, store):
    shutil.copytree(untold / "store", store)
    return lambda **keywords: lexadapt.run(untold / "a.csv", store, **keywords)


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(kind, handler):
        servers.append(server := kind(("127.0.0.1", 0), handler))
        server.received, server.status = [], 200
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received += [json.loads(body)] * (self.server.status == 200)
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


class Mailbox(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                mail = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(message_from_bytes(mail, policy=policy.default))
            self.wfile.write(b"250 ok\r\n")


def address(server):
    return f"json://user:{SECRET}@127.0.0.1:{server.server_address[1]}/{SECRET}"


def test_an_alert_stays_due_until_it_has_been_shown(run, store):
    with pytest.raises(lexadapt.LexadaptError):
        run(show=fail)
    [alert] = run()["alerts"]
    assert (alert["item"], alert["since"], alert["period"]) == ("Alpha", "2026-03-31", "2026-03-01")
    assert "bedbug" in alert["aspect"] and alert["count_complaints"] == 15
    assert run()["alerts"] == []
    assert ask(store, "select is_ongoing from alerts") == [(True,), (False,)]


def test_the_view_keeps_its_first_columns(run, store):
    assert lexadapt.query("from alerts", store).columns[:17] == [
        *("period", "item", "aspect", "before", "after", "count_reviews", "q_value", "examples"),
        *("kind", "count_complaints", "count_reviews_before", "since", "reasons"),
        *("alert", "until", "segment", "is_muted"),
    ]


@pytest.mark.parametrize("column", ["alert", "aspect"])
def test_a_muted_alert_is_not_given_or_reported_until_that_is_undone(run, store, column):
    [(alert, name)] = ask(store, f"select alert, {column} from alerts where is_ongoing")
    assert lexadapt.mute(name.upper(), store) == [name.lower()]
    assert run()["alerts"] == []
    assert ask(store, "select alert from alerts where is_muted") == [(alert,)]
    assert f"alert-{alert}" not in (store / "reports" / "latest.html").read_text("utf-8")
    assert lexadapt.mute(name, store, undo=True) == []
    assert [each["alert"] for each in run()["alerts"]] == [alert]


def test_a_muted_topic_silences_later_alerts_too(run, store, cli, no_report):
    [(topic,)] = ask(store, "select aspect from alerts where is_ongoing")
    assert cli("mute", topic, "--store", store).stdout == f"Muted now: {topic}.\n"
    steady = hotel_reviews(600, 4, days=lambda row: day(90 + row // 10), share=0.85)
    summary = lexadapt.run(pl.concat([steady, bedbugs(15, lambda _: day(149), 5)]), store)
    assert summary["alerts"] == []
    assert ask(store, "select since from alerts where is_muted") == [(day(149),), (day(89),)]


def test_mute_refuses_a_name_that_nothing_has(run, store):
    with pytest.raises(lexadapt.InputError, match="No alert or topic is called 'bedbgus'"):
        lexadapt.mute("bedbgus", store)
    with pytest.raises(lexadapt.InputError, match="is not muted"):
        lexadapt.mute("bedbug", store, undo=True)


def test_each_address_gets_an_alert_once_though_another_is_down(
    run, store, serve, monkeypatch, caplog
):
    up, failing, down = (serve(HTTPServer, Webhook) for _ in range(3))
    failing.status = 500
    down.shutdown()
    down.server_close()
    monkeypatch.setenv(VARIABLE, " ".join(map(address, [up, failing, down])))
    with caplog.at_level(logging.DEBUG):
        first = run()
        failing.status = 200
        second = run()
    assert (first["exit_code"], len(first["alerts"]), len(first["undelivered"])) == (2, 1, 2)
    assert (second["exit_code"], second["alerts"]) == (2, [])
    assert "address 3" in second["undelivered"][0]
    assert len(up.received) == len(failing.received) == 1
    assert "Alpha" in up.received[0]["title"]
    assert "The bedbugs were awful." in up.received[0]["message"]
    written = [caplog.text.encode(), json.dumps([first, second]).encode(), *files(store).values()]
    assert not any(SECRET.encode() in each or b"127.0.0.1" in each for each in written)


def test_an_alert_goes_by_email(run, serve, monkeypatch):
    server = serve(socketserver.TCPServer, Mailbox)
    port = server.server_address[1]
    monkeypatch.setenv(VARIABLE, f"mailto://127.0.0.1:{port}?from=a@example.com&to=b@example.com")
    assert run()["exit_code"] == run()["exit_code"] == 0
    [mail] = server.received
    assert "bedbugs" in mail["Subject"]
    assert "15 of 25 reviews tell of it" in mail.get_body(["plain"]).get_content()


@pytest.mark.parametrize("given", [f"nonesuch://{SECRET}", SECRET])
def test_an_address_that_cannot_be_read_is_named_by_its_place(run, monkeypatch, caplog, given):
    monkeypatch.setenv(VARIABLE, given)
    with caplog.at_level(logging.DEBUG):
        summary = run()
    assert summary["undelivered"] == [f"Apprise cannot read address 1 of {VARIABLE}."]
    assert len(summary["alerts"]) == 1 and SECRET not in caplog.text


def test_a_review_cannot_call_everyone_or_hide_a_link(run):
    [alert] = run()["alerts"]
    alert["item"] = alert["examples"][0]["quote"] = "@everyone <!channel> [see](http://x.test)"
    assert not set("@<[") & set("".join(message([alert], None)))


@pytest.fixture
def no_report(monkeypatch):
    monkeypatch.setattr("lexadapt.store.update.write_report", lambda *_: None)


def test_a_version_is_watched_unasked_and_any_other_column_on_request(store, no_report):
    def part(count, seed, first, last, share, version, country):
        frame = hotel_reviews(
            count, seed, days=lambda n: day(first + n % (last - first)), share=share
        )
        return frame.with_columns(appVersion=pl.lit(version), country=pl.lit(country))

    frame = pl.concat(
        [
            part(1200, 1, 0, 60, 0.85, "4.9", "US"),
            part(200, 2, 0, 20, 0.9, "4.9", "FR"),
            part(40, 3, 20, 30, 0.1, "4.9", "FR"),
            part(40, 4, 57, 60, 0.1, "4.10", "US"),
        ]
    )
    summary = lexadapt.run(frame, store, base=BASE, watch="country")
    assert [each["segment"] for each in summary["alerts"]] == ["appVersion=4.10"]
    assert "1 earlier incident is over" in summary["message"]
    assert ask(store, "select segment from alerts where not is_ongoing") == [("country=FR",)]


def test_an_item_in_other_capitals_is_the_same_item(dumps, store, no_report):
    hotel_reviews(300, 1, days=lambda row: day(row // 2), share=0.85, item="Hotel A").write_csv(
        dumps / "night-1.csv"
    )
    hotel_reviews(30, 2, days=lambda row: day(150 + row), share=0.2, item="HOTEL  A").write_csv(
        dumps / "night-2.csv"
    )
    [alert] = lexadapt.run(dumps, store, base=BASE)["alerts"]
    assert alert["item"].lower().split() == ["hotel", "a"]
