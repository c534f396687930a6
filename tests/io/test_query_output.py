"""`query -o` writes over nothing that was read."""

import polars as pl
import pytest
from typer.testing import CliRunner

import lexadapt
from lexadapt.cli import app


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("query")
    for name in ("night.csv", "watch.csv", "old.csv"):
        pl.DataFrame({"id": [1, 2], "text": ["Fine", "Bad"]}).write_csv(folder / name)
    lexadapt.run(folder / "night.csv", folder / "store")
    return folder


def query(sql, output):
    return CliRunner().invoke(app, ["query", sql, "--store", "store", "-o", output])


@pytest.mark.parametrize(
    ("sql", "output"),
    [
        ("select 1", "night.csv"),
        ("select id from 'watch.csv'", "./watch.csv"),
        ("select id -- Bob's list\nfrom watch.csv", "watch.csv"),
        ("select id from read_csv(['w*.csv'])", "watch.csv"),
    ],
)
def test_an_input_is_refused(folder, monkeypatch, sql, output):
    monkeypatch.chdir(folder)
    assert "also an input" in str(query(sql, output).exception)
    assert pl.read_csv(output)["text"].to_list() == ["Fine", "Bad"]


def test_an_earlier_result_is_replaced(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert query("select '*' || '/' || '.' as marks from 'watch.csv'", "old.csv").exit_code == 0
    assert pl.read_csv("old.csv").columns == ["marks"]
