import shutil
import signal
import threading

import duckdb
import pytest

import lexadapt
from lexadapt.store.folder import Store
from lexadapt.store.locking import writing
from tests.store.made_up import BASE, ask, counts, faulty_run, files, polarities, published, reviews

pytestmark = pytest.mark.usefixtures("no_reports")


def assert_sound(store):
    """Readers see one whole state, and the next writer leaves only that state's files."""
    assert len(lexadapt.load_lexicon(store / "lexicon.parquet").table)
    state = "select (select max(version) from runs), (select count(*) from reviews), df from counts"
    assert ask(store, f"{state} where term = 'balcony'")[0] in [(1, 400, 200), (2, 600, 300)]
    with writing(store) as opened:
        manifest = opened.manifest
    assert published(store) == (store / manifest.current.file).read_bytes()
    fixed = {"_store.json", "lexicon.parquet", "views.sql", "reports/latest.html", ".lock"}
    spare = f"state/manifest-{manifest.count_commits:08}.json"
    found = {str(path.relative_to(store)) for path in files(store)}
    assert found == manifest.files() | {*manifest.retired, *fixed, spare}


@pytest.fixture
def second_night(started, dumps):
    reviews(200, 400).write_csv(dumps / "night-2.csv")


def test_a_killed_run_harms_nothing_and_the_next_carries_on(second_night, dumps, store, two_nights):
    """It dies within its commit. test_model.py and test_format.py carry on from earlier deaths."""
    assert faulty_run("kill", dumps, store, "os.rename /lexicon").returncode == -signal.SIGKILL
    assert len(lexadapt.load_lexicon(store / "lexicon.parquet").table)
    assert lexadapt.run(dumps, store)["version"] == 2
    assert_sound(store)
    assert counts(store) == counts(two_nights)
    assert polarities(store) == polarities(two_nights)


def test_the_files_are_sound_at_every_step_of_a_run(second_night, dumps, store, tmp_path):
    """A copy taken at a step is what a kill there would leave."""
    assert faulty_run("copy", dumps, store, tmp_path / "steps").returncode == 0
    states = {
        frozenset((path.relative_to(step), content) for path, content in files(step).items()): step
        for step in sorted((tmp_path / "steps").iterdir())
    }
    assert len(states) >= 8
    for step in [*list(states.values())[:-12:4], *list(states.values())[-12:]]:
        assert_sound(step)


def test_a_first_run_that_is_killed_before_its_manifest_leaves_a_usable_folder(dumps, store):
    reviews(60).write_csv(dumps / "first.csv")
    assert faulty_run("kill", dumps, store, "os.rename /_store").returncode == -signal.SIGKILL
    assert lexadapt.run(dumps, store, base=BASE)["status"] == "published"


def test_a_full_disk_leaves_the_store_as_it_was(second_night, dumps, store):
    lexadapt.run([], store)
    done = faulty_run("no room", dumps, store, f"0 3000 8000 14000 {10**9}")
    assert done.stdout.splitlines() == ["LexadaptError intact"] * 4 + ["published"], done.stderr
    assert_sound(store)


def test_a_run_is_turned_away_while_another_process_writes(second_night, dumps, store, cli):
    with writing(store):
        before = files(store)
        done = cli("run", dumps, "--store", store)
        assert files(store) == before
    assert done.returncode == 1
    assert "Another run is using" in done.stderr


def test_an_open_reader_neither_blocks_a_run_nor_sees_half_of_it(started, dumps, store):
    lexadapt.run(dumps, store)
    reader = duckdb.connect().execute((store / "views.sql").read_text())
    reviews(300, 300).with_columns(text="Lovely. " + reviews(300, 300)["text"]).write_csv(
        dumps / "night-2.csv"
    )
    assert lexadapt.run(dumps, store)["status"] == "published"
    sizes = "select count(*), (select df from counts where term = 'balcony') from reviews"
    assert reader.execute(sizes).fetchall() == [(400, 200)]
    reader.execute((store / "views.sql").read_text())
    assert reader.execute(sizes).fetchall() == [(600, 300)]


def test_a_broken_dump_is_named_and_left_for_next_time(second_night, dumps, store, no_lexicons):
    reviews(100, 600).write_parquet(late := dumps / "night-3.parquet")
    whole = late.read_bytes()
    late.write_bytes(whole[: len(whole) // 2])
    for run in (2, None):
        summary = lexadapt.run(dumps, store)
        assert (summary["run"], summary["exit_code"]) == (run, 2)
        assert summary["count_reviews"] == 600
        assert [fault["name"] for fault in summary["skipped"]] == [str(late)]
    late.write_bytes(whole)
    summary = lexadapt.run(dumps, store)
    assert (summary["exit_code"], summary["count_reviews"]) == (0, 700)


def test_a_mistyped_setting_is_not_remembered(started, dumps, store):
    for setting in ({"text": "nope"}, {"method": "nope"}, {"window": "nope"}, {"nope": "1"}):
        with pytest.raises(lexadapt.InputError, match="nope"):
            lexadapt.run(dumps, store, **setting)
    assert Store(store).manifest.settings.given() == {"base": str(BASE)}


def test_other_folders_and_newer_stores_are_refused_untouched(started, dumps, store):
    before = files(dumps)
    with pytest.raises(lexadapt.InputError, match="not a store and is not empty"):
        lexadapt.run(dumps, dumps)
    assert files(dumps) == before
    (store / "_store.json").write_text('{"format_version": 4}')
    before = files(store)
    for verb in (lexadapt.run, lexadapt.query):
        with pytest.raises(lexadapt.InputError, match="newer lexadapt"):
            verb(str(dumps), store)
    assert files(store) == before


def test_a_users_files_in_the_stores_folders_stay_and_are_read(started, dumps, store, no_lexicons):
    (scores := store / "reports" / "scores.csv").write_text("id,score")
    reviews(50, 400).write_csv(march := store / "reviews" / "march.csv")
    assert lexadapt.run(march, store)["count_reviews"] == 450
    assert scores.exists()
    assert march.exists()


@pytest.mark.parametrize("fault", ["old", "damaged", "lost"])
def test_a_manifest_that_is_old_damaged_or_lost_is_put_right(first_night, two_nights, store, fault):
    manifest = shutil.copytree(two_nights, store) / "_store.json"
    backup = (first_night / "store" / "_store.json").read_text()
    manifest.write_text(backup if fault == "old" else "{")
    if fault == "lost":
        manifest.unlink()
    assert lexadapt.run([], store)["count_reviews"] == 600
    assert ask(store, "select count(*) from reviews") == [(600,)]


def test_an_old_backup_of_every_manifest_deletes_nothing(first_night, two_nights, store):
    old = first_night / "store"
    backup = {store / path.relative_to(old): path.read_bytes() for path in old.rglob("*.json")}
    shutil.copytree(two_nights, store)
    later = set(store.glob("*/*.parquet"))
    for path in store.rglob("*.json"):
        path.unlink()
    for path, content in backup.items():
        path.write_bytes(content)
    lexadapt.run([], store)
    assert later <= set(store.glob("*/*"))


def test_a_derived_file_that_is_damaged_is_named_and_made_again(started, dumps, store, caplog):
    manifest = Store(store).manifest
    (store / manifest.tables["alerts"]).write_bytes(b"PAR1")
    for file in manifest.shards[0].files()[1:]:
        (store / file).unlink()
    with pytest.raises(lexadapt.LexadaptError, match="missing or damaged"):
        ask(store, "from scores")
    assert lexadapt.run([], store)["exit_code"] == 0
    assert "missing or damaged" in caplog.text
    assert ask(store, "select count(*) from scores") == [(400,)]


def test_lost_reviews_stop_a_run_until_it_is_told_to_read_them_again(started, dumps, store):
    lexadapt.run(dumps, store)
    manifest = Store(store).manifest
    for file in (manifest.shards[0].reviews, manifest.dumps[0].rows, manifest.current.file):
        (store / file).write_bytes(b"PAR1")
    before = files(store)
    with pytest.raises(lexadapt.LexadaptError, match=r"damaged files.*Nothing was changed"):
        lexadapt.run(dumps, store)
    assert files(store) == before
    summary = lexadapt.run(dumps, store, force=True)
    assert (summary["count_reviews"], summary["version"]) == (400, 2)


def test_ctrl_c_within_a_query_is_an_interruption_and_no_fault(started, store, request):
    # A job started in the background ignores the signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    with pytest.raises(KeyboardInterrupt), writing(store) as opened, opened.connect() as connection:
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        connection.sql("select sum(hash(range)) from range(500_000_000)").fetchall()
