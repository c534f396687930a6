import re

import polars as pl
import pyarrow.parquet as pq
import pytest

import lexadapt
from tests.store.made_up import ask, reviews, texts

SECRET = (
    "Mrs Quarzel came on the Monday and went on the Friday, "
    "and so did Mr Quarzel and their two sons."
)


def mentions(store, word):
    """The files that hold the word, in a row or in a Parquet dictionary."""
    found = []
    for path in filter(lambda path: path.is_file(), store.rglob("*")):
        content = path.read_bytes().decode(errors="replace")
        if path.suffix == ".parquet":
            names = pq.read_schema(path).names
            for column in pq.read_table(path, read_dictionary=names).columns:
                content += str(
                    [getattr(each, "dictionary", each).to_pylist() for each in column.chunks]
                )
        found += [path.name] * (word in content.lower())
    return found


def test_a_forgotten_review_leaves_every_file_and_stays_out(started, dumps, store):
    private = pl.DataFrame(
        {
            "id": [f"p{n}" for n in range(6)],
            "rating": 5,
            "text": [f"{SECRET} {n}" for n in range(6)],
        }
    )
    private.write_csv(dumps / "night-2.csv")
    lexadapt.run(dumps, store)
    assert "lexicon.parquet" in mentions(store, "quarzel")

    assert lexadapt.forget(list(private["id"]), store)["count_reviews"] == 400
    assert mentions(store, "quarzel") == []

    private.write_parquet(dumps / "again.parquet")
    private.drop("id").with_columns(rating=4).write_csv(dumps / "without-ids.csv")
    private.with_columns(text=pl.lit("Quarzel, edited.")).write_csv(dumps / "edited.csv")
    assert lexadapt.run(dumps, store)["count_reviews"] == 400
    assert mentions(store, "quarzel") == []


def test_a_report_that_quotes_a_forgotten_review_goes(started, store, no_reports):
    report = store / "reports" / "run-00001.html"
    quoted = re.findall(r"in room (\d+)", re.sub("<.*?>", "", report.read_text()))[0]
    lexadapt.forget(f"r{quoted}", store)
    assert not report.exists()


def test_a_row_number_forgets_one_review_and_bars_no_other(dumps, store, no_reports):
    nights = [reviews(6, 10 * n).with_columns(id=pl.int_range(6)) for n in range(3)]
    nights[0].write_csv(dumps / "night-0.csv")
    lexadapt.run(dumps, store)
    lexadapt.forget(3, store)
    nights[1].write_csv(dumps / "night-1.csv")
    assert lexadapt.run(dumps, store)["count_reviews"] == 11

    with pytest.raises(lexadapt.InputError, match="only a row number"):
        lexadapt.forget(2, store)
    with pytest.raises(lexadapt.InputError, match="none of these"):
        lexadapt.forget("nobody", store)
    ((key, text),) = ask(store, "select review, text from reviews where id = '2' limit 1")
    remaining = [each for each in texts(store) if each != text]
    lexadapt.forget(key, store)
    assert texts(store) == remaining
