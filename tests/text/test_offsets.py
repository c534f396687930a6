import pickle

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexadapt.text.offsets import TokenBytes, token_spans
from lexadapt.text.tagging.texts import Tagging, tag_texts


def tokens_of(texts, language="en"):
    (tokens,) = tag_texts(pl.Series(texts), Tagging(language=language, is_forced=True))
    return tokens


def typed(tokens, texts):
    """The text at each token's offsets."""
    positions = np.arange(len(tokens.stream.ids))
    rows = tokens.rows[tokens.stream.reviews()]
    spans = zip(rows, *token_spans(tokens, positions, pl.Series(texts)), strict=True)
    found = [texts[row][start:end] for row, start, end in spans]
    spans = zip(rows, *TokenBytes(tokens, pl.Series(texts))(positions), strict=True)
    assert [texts[row].encode()[start:end].decode() for row, start, end in spans] == found
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  The room, 😍 top-notch!", "The|room|,|😍|top|notch|!"),
        ("<b>Bad</b><br />p&eacute;simo &amp; so", "Bad|p&eacute;simo|&amp;|so"),
        ("It isn’t, I won't, dont", "It|is|n’t|,|I|won't|won't|,|dont|dont"),
        ("didn t and can?t go", "didn|t|and|can|t|go"),
        ("cafe\u0301 ｇｏｏｄ ﬁt\u00a0x", "cafe\u0301|ｇｏｏｄ|ﬁt|x"),
        ("wasnâ€™t lovelyThe\\nend", "was|nâ€™t|lovely|The|end"),
        ("面白い本", "面白|白い|い本"),
    ],
)
def test_offsets_point_into_the_text_as_typed(text, expected):
    texts = ["é first", None, text]
    assert typed(tokens_of(texts), texts)[2:] == expected.split("|")


def test_offsets_survive_filtering_and_splitting_into_sentences():
    texts = ["Café. Bad bed", "skipped", "", "Good ☕. Yes"]
    tokens = tokens_of(texts).filter(np.array([True, False, True, True])).by_sentence()
    assert typed(tokens, texts) == ["Café", ".", "Bad", "bed", "Good", "☕", ".", "Yes"]


def test_tokens_that_another_release_split_are_aligned():
    texts = ["The wonderfulVisited bed was good", " "]
    stored = pickle.loads(pickle.dumps(tokens_of(["The zzz bed was good", "x"])))
    assert typed(stored, texts) == ["The", "wonderful", "bed", "was", "good", ""]


def test_one_long_piece_is_measured_once():
    texts = ["a-" * 20_000]
    tokens = tokens_of(texts)
    starts, _ = token_spans(tokens, np.arange(20_000), pl.Series(texts))
    assert starts.tolist() == list(range(0, 40_000, 2))


BITS = [*" \n.,?'-<>&;\\\u0301\u200bé😍ﬁ面t", "don", "good", "<br>", "&amp;", "â€™", "İ"]


@given(st.lists(st.lists(st.sampled_from(BITS), max_size=12).map("".join), min_size=1, max_size=3))
def test_every_token_has_some_text_and_they_come_in_order(texts):
    tokens = tokens_of(texts)
    assert all(typed(tokens, texts))
    assert typed(tokens, texts) == typed(pickle.loads(pickle.dumps(tokens)), texts)
    starts, _ = token_spans(tokens, np.arange(len(tokens.stream.ids)), pl.Series(texts))
    assert ((np.diff(starts) >= 0) | (np.diff(tokens.stream.reviews()) > 0)).all()
