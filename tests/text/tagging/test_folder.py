from pathlib import Path
from unittest.mock import patch

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexadapt
from lexadapt.text.tagging.folder import TaggedShard
from lexadapt.text.tagging.texts import Tagging, tag_texts

# Written by release 0.1.0. Never write it again.
FORMAT_1 = Path(__file__).parent / "format_1"
TEXTS = [
    "They clean the clean rooms. It wasn't good!",
    "Sería muy bueno. La habitación estaba sucia.",
    "",
    None,
    "Отличный отель",
    "Horrible",
    "I like it like that 😍",
]


def by_row(chunks):
    return {
        int(row): (tokens.language, [tokens.words.values[w] for w in ids], (own - own[:1]).tolist())
        for tokens in chunks
        for row, start, end in zip(
            tokens.rows, tokens.stream.offsets, tokens.stream.offsets[1:], strict=False
        )
        for ids, own in [(tokens.stream.ids[start:end], tokens.stream.sentences[start:end])]
    }


@given(st.lists(st.sampled_from(TEXTS), max_size=6), st.sampled_from([5, 1000]))
def test_tokens_come_back_from_their_file_as_they_were(tmp_path_factory, texts, group_size):
    reviews = pl.DataFrame({"text": texts}, {"text": pl.String}).with_row_index("id")
    chunks = list(tag_texts(reviews["text"], Tagging()))
    folder = tmp_path_factory.mktemp("shard")
    shard = TaggedShard(folder / "tokens", folder / "reviews", "builtin")
    with patch("lexadapt.text.tagging.table._ROW_GROUP_TOKENS", group_size):
        shard.write(reviews.cast({"id": pl.String}), chunks)
    assert by_row(shard.tokens(shard.load(), Tagging())) == by_row(chunks)


def test_a_folder_that_lost_tokens_is_refused(tmp_path):
    lexadapt.tag(pl.DataFrame({"text": TEXTS}), tmp_path / "tagged")
    part = tmp_path / "tagged" / "part-000000.parquet"
    pl.read_parquet(part.read_bytes()).head(3).write_parquet(part)
    with pytest.raises(lexadapt.InputError, match="do not add up"):
        lexadapt.score(tmp_path / "tagged")


@pytest.mark.parametrize("language", [None, "es"])
def test_a_tagged_folder_scores_as_its_text_does(tmp_path, language):
    reviews = pl.DataFrame({"text": TEXTS})
    lexicon = lexadapt.load_lexicon("general", language) if language else "general"
    lexadapt.tag(reviews, tmp_path / "tagged")
    assert lexadapt.score(tmp_path / "tagged", lexicon).equals(lexadapt.score(reviews, lexicon))


def test_a_folder_of_format_1_opens_and_its_untagged_languages_are_read():
    scored = lexadapt.score(FORMAT_1)
    assert scored["language"].to_list() == ["en", "es", "de", None, "en"]
    assert scored["sentiment"].to_list() == ["neg", "pos", "neg", None, "pos"]


def test_offsets_of_format_1_tokens_point_into_the_text():
    texts = pl.read_parquet(FORMAT_1 / "reviews")["text"]
    terms = lexadapt.score(FORMAT_1, by="term").filter(id="e")
    assert [texts[4][start:end] for start, end in terms.select("start", "end").rows()] == ["lovely"]


def test_a_tagged_folder_reads_its_texts_only_where_they_are_needed(tmp_path):
    reviews = pl.DataFrame({"text": ["A lovely room with a view", "ok", "Отличный отель"]})
    lexadapt.tag(reviews, tmp_path / "tagged")
    table = pl.DataFrame({"term": ["отличный"], "pos": "any", "polarity": [2.0]})
    for options in ({"keep": "text"}, {"by": "term"}, {"lexicon": lexadapt.Lexicon(table, "ru")}):
        stored = lexadapt.score(tmp_path / "tagged", **options)
        assert stored.equals(lexadapt.score(reviews, **options))
    assert stored["score"][2] == 2
