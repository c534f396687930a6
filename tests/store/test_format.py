"""`format_1/` was written by the first release: reviews(40), of which r7 is forgotten.

Never make it again. A later format gets a folder of its own.
"""

import shutil
from pathlib import Path

import polars as pl

import lexadapt
from tests.store.made_up import ask, reviews

FORMAT_1 = Path(__file__).with_name("format_1")


def test_a_lexicon_of_format_1_scores():
    texts = pl.DataFrame({"text": ["The bed was lovely.", "The bed was not clean."]})
    scores = lexadapt.score(texts, FORMAT_1 / "lexicon.parquet")
    assert scores["sentiment"].to_list() == ["pos", "neg"]


def test_a_store_of_format_1_is_read_and_knows_its_reviews_again(dumps, store, no_reports):
    shutil.copytree(FORMAT_1, store)
    assert lexadapt.history(store)["action"].to_list() == ["run", "forget"]
    assert ask(store, "select inputs from runs") == [(["dumps/night-1.csv"],), ([],)]
    assert ask(store, "select df from counts where term = 'basement'") == [(19,)]
    keys = set(ask(store, "select review from reviews"))

    reviews(50).write_parquet(dumps / "again.parquet")
    summary = lexadapt.run(dumps, store, base="")
    assert (summary["status"], summary["count_reviews"]) == ("published", 49)
    assert keys < set(ask(store, "select review from reviews"))
