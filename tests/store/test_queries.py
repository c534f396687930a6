import json
import re
import shutil
from pathlib import Path

import duckdb
import polars as pl
import pytest

import lexadapt
from lexadapt.store.views import VIEWS
from tests.store.made_up import ask, files, reviews

PAGE = (Path(__file__).parents[2] / "docs" / "sql.md").read_text(encoding="utf-8")
RECIPES = re.findall(r"```sql\n(.*?)```", PAGE, re.DOTALL)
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


def test_the_recipes_give_their_answers(asked):
    answers = [lexadapt.query(recipe, asked) for recipe in RECIPES]
    assert len(answers) == 10
    assert all(len(answer) for answer in answers)
    assert "lovely" in answers[1]["term"]
    assert all("noisy" in text for text in answers[2]["text"])
    assert answers[6]["version"].to_list() == [1, 2]
    assert answers[7]["count_reviews"].to_list() == [400, 1]
    assert answers[8].row(0) == ("basement", 200, 0, 1.0)


def test_the_page_lists_each_view_with_its_columns(asked):
    reader = duckdb.connect().execute((asked / "views.sql").read_text())
    for view in set(VIEWS) - {"lexicon_history"}:
        columns = ", ".join(f"`{name}`" for name in reader.sql(f"from {view}").columns)
        assert re.search(rf"\| `{view}` \|.*\| {columns} \|", PAGE), view


def test_plain_duckdb_reads_a_moved_store(started, store, tmp_path):
    moved = store.rename(tmp_path / "moved")
    reader = duckdb.connect().execute("set variable store = ?", [str(moved)])
    reader.execute((moved / "views.sql").read_text())
    lexicon = pl.read_parquet(moved / "lexicon.parquet")
    assert reader.sql("from lexicon").pl().equals(lexicon[:, :9])
    assert reader.sql("select sum(count_tokens) from reviews").fetchall() == ask(
        moved, "select count(*) from tokens"
    )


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


def test_the_command_prints_reviews_as_harmless_text(asked, cli):
    sql = "select text, sum(count_tokens) > 0 as n from reviews where id = 'hostile' group by text"
    table, csv, as_json = (
        cli("query", sql, "--store", asked, *flag).stdout for flag in ([], ["--csv"], ["--json"])
    )
    assert "<script>" in table
    assert "\x1b" not in table
    assert csv.startswith("text,n\n\"'=HYPERLINK")
    assert json.loads(as_json) == [{"text": HOSTILE, "n": True}]
    assert cli("query", sql, "--store", asked, "-o", asked / "lexicon.parquet").returncode == 2


def test_the_report_stands_alone_and_keeps_text_as_text(dumps, store):
    frame = reviews(60).with_columns(text=pl.col("text") + f" {HOSTILE}")
    frame.write_csv(dumps / "<b>.csv")
    page = Path(lexadapt.run(dumps, store)["report"]).read_text(encoding="utf-8")
    assert page.count('<img src="data:image/svg+xml') == page.count("<img") == 3
    assert re.search(r"<mark [^>]+>(balcony|basement|awful|dirty|terrible|horrible)</mark>", page)
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in re.sub("</?mark.*?>", "", page)
    assert not re.search("<script|<b>|https?:", page)
