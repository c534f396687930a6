import sqlite3
from contextlib import closing
from datetime import date

import duckdb
import polars as pl
import pytest
from typer.testing import CliRunner

from lexadapt.cli import app
from lexadapt.io.output.tables import plan_output
from lexadapt.io.output.writing import write_frames
from lexadapt.runtime.errors import InputError, LexadaptError

SCORES = pl.DataFrame({"id": [1, 2], "score": [0.5, None], 'odd "name"': ["it's", "é"]})


def run(path, *statements):
    connect = duckdb.connect if path.suffix == ".duckdb" else sqlite3.connect
    with closing(connect(path)) as connection:
        rows = [connection.execute(each).fetchall() for each in statements]
        connection.commit()
    return rows[-1]


@pytest.fixture(params=[".duckdb", ".sqlite"])
def shop(request, tmp_path):
    path = tmp_path / f"bob's shop{request.param}"
    run(
        path,
        "create table products (id integer, description text)",
        'create table "My reviews" (id integer, body text, stars real, day date)',
        """insert into "My reviews" values (9, 'Superb', 5, '2024-03-09'), (8, null, 1, null)""",
        'create index by_id on "My reviews" (id, body)',
    )
    return path


def test_the_only_table_of_reviews_is_read(read, shop):
    assert read(shop).select("id", "text", "rating", "date").rows() == [
        (9, "Superb", 5, date(2024, 3, 9)),
        (8, None, 1, None),
    ]
    assert read(shop.parent, labels=False).rows() == [(9, "Superb"), (8, None)]


def test_rival_tables_ask_for_the_flag(read, shop):
    run(shop, """create view happy as select body from "My reviews" where stars = 5""")
    with pytest.raises(InputError, match=r"'My reviews', 'happy'.*--table"):
        read(shop)
    assert read(shop, table="HAPPY")["text"].to_list() == ["Superb"]
    with pytest.raises(InputError, match=r"no table 'x'.*'products'"):
        read(shop, table="x")


def test_many_rows_keep_their_order(read, tmp_path, shop):
    frame = pl.select(id=pl.int_range(20_000, 0, -1), text=pl.lit("Superb"))
    write_frames([frame[:7], frame[7:]], path := tmp_path / f"new{shop.suffix}")
    assert read(path, labels=False).equals(frame)


def test_types_that_polars_lacks(read, tmp_path):
    columns = "{'text': 'Superb'} as review, interval 1 day as stay, union_value(a := 1) as other"
    run(path := tmp_path / "a.duckdb", "create schema s", f"create table s.t as select {columns}")
    assert read(path, table="s.t", labels=False, keep=("stay",)).rows() == [(0, "Superb", "1 day")]


def test_writing_twice_replaces_only_its_own_table(read, shop):
    for _ in range(2):
        write_frames([SCORES, SCORES], shop)
    assert run(shop, "select * from scores") == SCORES.rows() * 2
    assert read(shop).height == 2


def test_a_users_table_is_replaced_only_by_name(shop):
    run(shop, "create table Scores as select 7 as mine")
    with pytest.raises(InputError, match="did not write"):
        write_frames([SCORES], shop)
    assert run(shop, "select * from scores") == [(7,)]
    write_frames([SCORES], shop, "scores")
    assert run(shop, "select * from scores") == SCORES.rows()


def test_a_failure_leaves_the_old_table_and_no_new_file(shop):
    def failing():
        yield SCORES.head(1)
        raise InputError("broken")

    write_frames([SCORES], shop)
    for target in (shop, shop.with_stem("new")):
        with pytest.raises(InputError, match="broken"):
            write_frames(failing(), target)
    assert run(shop, "select * from scores") == SCORES.rows()
    assert list(shop.parent.iterdir()) == [shop]


def test_what_the_table_flag_names(shop, save):
    other = shop.with_stem("other")
    assert plan_output([shop], "out.csv", table="x") == ("x", None)
    assert plan_output([save("text\nSuperb\n")], shop, table="x") == (None, "x")
    assert plan_output([shop], other, table="my reviews") == ("my reviews", None)
    assert plan_output([shop], shop, table="my reviews") == ("my reviews", None)
    for _ in range(2):
        assert plan_output([shop], shop, table="moods") == (None, "moods")
        write_frames([SCORES], shop, "moods")


def test_the_table_flag_names_a_sheet_of_the_input_first(shop):
    SCORES.write_excel(book := shop.with_suffix(".xlsx"), "March")
    assert plan_output([book], shop, table="March") == ("March", None)
    assert plan_output([book], shop, table="moods") == (None, "moods")


def test_a_name_that_was_meant_for_the_input_replaces_no_table(read, shop):
    pl.DataFrame({"text": ["Superb"]}).write_excel(book := shop.with_suffix(".xlsx"), "my REVIEWS")
    assert plan_output([book], shop, table="My reviews") == ("My reviews", None)
    assert read(book, table="My reviews").height == 1
    write_frames([SCORES], other := shop.with_stem("other"))
    for source in (book, other, "-"):
        with pytest.raises(InputError, match="meant for the input"):
            plan_output([source], shop, table="products")


def test_the_input_table_is_never_the_output(shop):
    write_frames([pl.DataFrame({"text": ["Superb"]})], path := shop.with_stem("one"))
    for table in (None, "scores"):
        with pytest.raises(InputError, match="is the input"):
            plan_output([path], path, table=table)


def test_rewriting_keeps_the_users_index(shop):
    write_frames([SCORES], shop)
    run(shop, "create index by_score on scores (score)")
    write_frames([SCORES, SCORES], shop)
    assert run(shop, "select tbl_name from sqlite_master where name = 'by_score'") == [("scores",)]
    assert run(shop, "select count(*) from scores") == [(4,)]


def test_columns_that_differ_only_in_case(shop):
    write_frames([SCORES.with_columns(Score=5)], shop)
    assert run(shop, "select score, Score_1 from scores") == [(0.5, 5), (None, 5)]


def test_numbers_keep_their_digits(read, tmp_path, shop):
    frame = pl.DataFrame({"text": "Fine", "x": [0.1 + 0.2, 1e-7], "n": [10**17 + 1, 2]})
    write_frames([frame.cast({"n": pl.Decimal(38, 0)})], path := tmp_path / f"new{shop.suffix}")
    assert read(path, keep=("x", "n")).select("x", "n").rows() == frame.drop("text").rows()


def test_a_table_may_be_named_with_the_main_schema(read, shop):
    assert read(shop, table='main."My reviews"').height == 2
    write_frames([SCORES], shop, "main.moods")
    assert run(shop, "select count(*) from moods") == [(2,)]


def test_other_schemas_and_their_views(read, tmp_path):
    run(
        path := tmp_path / "a.duckdb",
        "create table raw as select 'Superb' as text, timestamptz '2024-03-09 23:30+00' as date",
        "create schema s; create view s.latest as from raw union all from a.raw order by text",
    )
    assert plan_output([path], path, table="latest") == ("latest", None)
    assert read(path, table="latest")["date"].to_list() == [date(2024, 3, 9)] * 2
    for _ in range(2):
        write_frames([SCORES], path, "out.moods")
        run(path, "create index if not exists by_id on out.moods (id)")
    assert run(path, "select count(*) from out.moods") == [(2,)]


def test_a_zoned_times_day_does_not_follow_the_session(read):
    (connection := duckdb.connect()).execute("set TimeZone = 'Asia/Tokyo'")
    rows = connection.sql("select 'Fine' as text, timestamptz '2024-03-09 23:30+00' as date")
    assert read(rows)["date"].to_list() == [date(2024, 3, 9)]


def test_a_new_file_opens_in_older_duckdb(tmp_path):
    write_frames([SCORES], path := tmp_path / "new.duckdb")
    [(tags,)] = run(path, "select tags from duckdb_databases() where database_name = 'new'")
    assert tags["storage_version"].startswith("v1.0.0")


def test_damaged_and_foreign_files(read, save, shop):
    with pytest.raises(InputError, match="cut"):
        read(save(shop.read_bytes()[:5000], f"cut{shop.suffix}"))
    with pytest.raises(InputError, match="no DuckDB or SQLite"):
        write_frames([SCORES], notes := save("My notes", "notes.db"))
    assert notes.read_text() == "My notes"


def test_a_file_that_is_open_elsewhere(read, tmp_path):
    with duckdb.connect(path := tmp_path / "a.duckdb"), pytest.raises(LexadaptError, match="open"):
        read(path)


def test_the_command_scores_a_database_into_itself(shop):
    assert CliRunner().invoke(app, ["score", str(shop), "-o", str(shop)]).exit_code == 0
    assert run(shop, "select id, sentiment from scores") == [(9, "pos"), (8, None)]
