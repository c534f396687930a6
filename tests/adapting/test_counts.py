from collections import Counter

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from lexadapt.adapting import count_words, draw_sample, review_keys, sum_counts
from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.text.tagging.texts import Tagging, tag_texts

ENGLISH = Tagging(language="en", is_forced=True)
words = st.sampled_from(
    ["room", "rooms", "Room", "the", "failed", "fails", "good", "better", "was", "not"]
)
reviews = st.lists(
    st.tuples(st.lists(words, max_size=6).map(" ".join), st.sampled_from(["pos", "neg", None])),
    max_size=8,
)


def count(rows):
    frame = pl.DataFrame(rows, schema={"text": pl.String, "label": pl.String}, orient="row")
    return count_words(tag_texts(frame["text"], ENGLISH), frame["label"])


def plain_counts(rows):
    totals = Counter()
    for text, label in rows:
        if not (text and label):
            continue
        (tokens,) = tag_texts(pl.Series([text]), ENGLISH)
        used = [tokens.words.values[number] for number in tokens.stream.ids]
        keys = [
            (level, term, word.lemma.lower(), WORD_CLASSES.get(word.tag, "any"))
            for word in used
            for level, term in (("form", word.spelling), ("lemma", word.lemma.lower()))
        ]
        totals.update((*key, f"tf_{label}") for key in keys)
        totals.update((*key, f"df_{label}") for key in {*keys, ("review", "", "", "")})
    return totals


@given(reviews)
def test_counts_agree_with_a_plain_reference(rows):
    long = count(rows).drop("language").unpivot(index=["level", "term", "lemma", "pos"])
    assert {row[:-1]: row[-1] for row in long.rows() if row[-1]} == plain_counts(rows)


@given(reviews, reviews)
def test_the_counts_of_shards_add_up(first, second):
    assert sum_counts(pl.concat([count(first), count(second)])).equals(count(second + first))


def test_links_long_numbers_and_plain_punctuation_are_not_counted():
    counts = count([("Good, see https://example.org/me or 5551234567.", "pos")])
    assert set(counts["term"]) == {"", "good", "see", "or"}


def test_keys_are_fixed_for_good():
    assert review_keys(pl.Series(["a", "", None])).to_list() == [
        int.from_bytes(bytes.fromhex(half), "little")
        for half in ("0cc175b9c0f1b6a8", "d41d8cd98f00b204", "d41d8cd98f00b204")
    ]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["en", "es", None]),
            st.sampled_from(["pos", "neg", None]),
            st.integers(1, 2),
            st.integers(0, 4),
        ),
        max_size=60,
    ),
    st.integers(0, 60),
)
def test_the_sample_of_samples_is_the_sample(rows, cut):
    schema = {"language": pl.String, "label": pl.String, "rating": pl.Int8, "key": pl.UInt64}
    frame = pl.DataFrame(rows, schema=schema, orient="row")
    parts = [draw_sample(part, 4) for part in (frame[cut:], frame[:cut])]
    assert sorted(draw_sample(pl.concat(parts), 4).rows()) == sorted(draw_sample(frame, 4).rows())


def test_copies_of_one_text_do_not_fill_the_sample():
    frame = pl.DataFrame({"language": "en", "label": "pos", "rating": 5, "key": [0] * 50 + [1, 2]})
    assert draw_sample(frame, 5)["key"].to_list() == [0, 0, 0, 1, 2]
