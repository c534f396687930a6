import shutil

import pytest

import lexadapt
from lexadapt.alerts.watching import Tables
from lexadapt.store.update import Update
from tests.store.made_up import BASE, SAMPLE, reviews


@pytest.fixture
def no_reports(monkeypatch):
    """Alerts and the report are much of a small run's time."""

    def no_alerts(store, _cluster):
        for name, table in vars(Tables()).items():
            store.write_table(name, table)

    monkeypatch.setattr("lexadapt.store.update.refresh_alerts", no_alerts)
    monkeypatch.setattr("lexadapt.store.update.write_report", lambda *_: None)


@pytest.fixture
def no_lexicons(monkeypatch):
    """A run stops once it knows which reviews count."""
    monkeypatch.setattr(Update, "publish", lambda it, *_: it._manifest.digests.update(it._digests))
    monkeypatch.setattr(Update, "report", lambda *_: None)


@pytest.fixture
def dumps(tmp_path):
    (tmp_path / "dumps").mkdir()
    return tmp_path / "dumps"


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture(scope="session")
def first_night(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first_night")
    reviews(400).write_csv(folder / "night-1.csv")
    summary = lexadapt.run(folder / "night-1.csv", folder / "store", base=BASE)
    assert summary["status"] == "published"
    return folder


@pytest.fixture(scope="session")
def two_nights(first_night, tmp_path_factory):
    """The store of `first_night`, after a second night of 200 reviews."""
    folder = tmp_path_factory.mktemp("two_nights")
    reviews(200, 400).write_csv(folder / "night-2.csv")
    store = shutil.copytree(first_night / "store", folder / "store")
    assert lexadapt.run(folder / "night-2.csv", store)["version"] == 2
    return store


@pytest.fixture(scope="session")
def sample_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    assert lexadapt.run(SAMPLE, folder)["status"] == "published"
    return folder


@pytest.fixture
def started(first_night, dumps, store):
    """`dumps` holds night-1.csv with 400 reviews, and `store` has published version 1 of them."""
    shutil.copy2(first_night / "night-1.csv", dumps)
    shutil.copytree(first_night / "store", store)
