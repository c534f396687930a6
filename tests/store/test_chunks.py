import polars as pl
from polars.testing import assert_frame_equal

import lexadapt


def test_tokens_read_in_many_chunks_give_the_same_lexicon(first_night, store, monkeypatch):
    monkeypatch.setattr("lexadapt.text.tagging.table._CHUNK_TOKENS", 300)
    summary = lexadapt.run(first_night / "night-1.csv", store)
    expected = pl.read_parquet(first_night / "store" / "lexicon.parquet")
    assert_frame_equal(pl.read_parquet(summary["lexicon"]), expected)
