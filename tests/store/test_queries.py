import json
import shutil
from pathlib import Path

import duckdb
import polars as pl
import pytest
from typer.testing import CliRunner

import lexadapt
from lexadapt.cli import app
from lexadapt.store.views import VIEWS
from tests.store.made_up import ask, files

MANUAL = "".join(page.read_text("utf-8") for page in Path(__file__).parents[2].glob("docs/*.md"))
HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> \x1b[2J {{ 7*7 }} $x$ lovely'


@pytest.fixture(scope="module")
def asked(first_night, tmp_path_factory):
    """A store with two versions, at a path that SQL and globs could trip over."""
    folder = tmp_path_factory.mktemp("asked")
    store = folder / "it's [a] store=1*"
    shutil.copytree(first_night / "store", store)
    (folder / "pins.csv").write_text("term,value\nlovely,-1\n")
    pl.DataFrame({"id": ["hostile"], "rating": 5, "text": HOSTILE}).write_csv(folder / "<b>.csv")
    assert lexadapt.run(folder, store, pins=folder / "pins.csv")["inputs"] == [f"{folder}/<b>.csv"]
    return store


def command(store, sql, *flags):
    arguments = ["query", sql, "--store", *map(str, (store, *flags))]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_manual_names_each_view_and_its_columns(asked):
    reader = duckdb.connect().execute((asked / "views.sql").read_text())
    for view in VIEWS:
        for name in (view, *reader.sql(f"from {view}").columns):
            assert f"`{name}`" in MANUAL, f"{name} of {view}"


def test_plain_duckdb_reads_a_moved_store(started, store, tmp_path):
    moved = store.rename(tmp_path / "moved")
    reader = duckdb.connect().execute("set variable store = ?", [str(moved)])
    reader.execute((moved / "views.sql").read_text())
    lexicon = pl.read_parquet(moved / "lexicon.parquet")
    assert reader.sql("from lexicon").pl().equals(lexicon.drop("overlaps"))
    assert reader.sql("select sum(count_tokens) from reviews").fetchall() == ask(
        moved, "select count(*) from tokens"
    )


def test_tokens_are_joined_in_little_memory(asked):
    reader = duckdb.connect(config={"memory_limit": "40MB", "threads": 1})
    reader.execute((asked / "views.sql").read_text())
    pairs = """
        select count(a.lemma || b.lemma) from tokens as a
        join tokens as b on a.review = b.review and a.position + 1 = b.position
    """
    assert reader.sql(pairs).fetchall() == ask(asked, "select sum(count_tokens - 1) from reviews")


def test_no_file_has_the_encoding_that_duckdb_1_cannot_read(asked):
    reader = duckdb.connect().execute((asked / "views.sql").read_text())
    used = reader.sql("select encodings from parquet_metadata(lexadapt_path('*/*.parquet'))")
    encodings = {name for (names,) in used.fetchall() for name in names.split(", ")}
    assert encodings == {"PLAIN", "RLE", "RLE_DICTIONARY"}


def test_rows_come_as_pandas_if_asked(asked):
    assert lexadapt.query("select 1 as one", asked, as_pandas=True)["one"].tolist() == [1]
    assert pl.from_pandas(lexadapt.history(asked, as_pandas=True)).height == 2


def test_a_query_cannot_write(asked):
    before, target = files(asked), str(asked / "lexicon.parquet").replace("'", "''")
    copy = f"copy (select 1) to '{target}'"
    for sql in (copy, f"explain analyze {copy}", f"{copy}; select 1", f"attach '{target}.db'", ""):
        with pytest.raises(lexadapt.InputError, match="only reads"):
            lexadapt.query(sql, asked)
    pivot = "pivot (select label from reviews) on label"
    for sql in ("from nowhere", copy.replace("select 1", pivot)):
        with pytest.raises(lexadapt.InputError):
            lexadapt.query(sql, asked)
    assert ask(asked, f"{pivot};") == [(200, 201)]
    assert files(asked) == before


def test_the_command_prints_reviews_as_harmless_text(asked):
    sql = "select text, sum(count_tokens) > 0 as n from reviews where id = 'hostile' group by text"
    table, csv, as_json = (
        command(asked, sql, *flag).stdout for flag in ([], ["--csv"], ["--json"])
    )
    assert "<script>" in table
    assert "\x1b" not in table
    assert csv.startswith("text,n\n\"'=HYPERLINK")
    assert json.loads(as_json) == [{"text": HOSTILE, "n": True}]
    with pytest.raises(lexadapt.InputError, match="inside the store"):
        command(asked, sql, "-o", asked / "lexicon.parquet")


def test_a_result_comes_a_frame_at_a_time_and_a_late_error_is_plain(asked, tmp_path):
    assert "the first 1,000 rows" in command(asked, "from range(1_000_000_000_000)").stderr
    assert json.loads(command(asked, "from range(50000)", "--json").stdout) == [
        {"range": n} for n in range(50_000)
    ]
    assert json.loads(command(asked, "from range(0)", "--json").stdout) == []
    assert lexadapt.query("select 1 as a, 2 as a", asked).columns == ["a", "a_1"]
    late = "select if(range < 2_000_000, range, error('too late')) from range(3_000_000)"
    with pytest.raises(lexadapt.InputError, match="too late"):
        command(asked, late, "-o", tmp_path / "rows.parquet")
    assert not list(tmp_path.iterdir())


def test_sentiment_scores_with_the_stores_lexicon(asked):
    assert ask(asked, "select sentiment('Lovely.').sentiment") == [("neg",)]  # It is pinned.
