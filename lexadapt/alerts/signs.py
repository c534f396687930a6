"""The little that alerts need to know of each review. Words are kept only as hashes."""

from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np
import polars as pl

from lexadapt.languages.frequencies import Frequencies, short_hashes
from lexadapt.languages.packs import load_pack
from lexadapt.runtime.resources import DATA, read_list
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Tokens

SIGNS = pl.Schema(
    {
        "review": pl.UInt64(),
        "day": pl.Int32(),  # Since 1970.
        "item": pl.String(),
        "source": pl.String(),
        "language": pl.String(),
        "segments": pl.List(pl.String()),  # Such as "version=2.1".
        "copy": pl.UInt32(),  # The same in copies of a text. Null if anyone might write that text.
        "is_rated": pl.Boolean(),
        "is_negative": pl.Boolean(),
        "is_complaint": pl.Boolean(),  # It is not positive.
        "topics": pl.List(pl.Int32()),  # Those that it complains or asks about.
        "words": pl.List(pl.Int32()),  # Only in complaints.
    }
)
_CONTENT_TAGS = ["NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "X"]
_FUNCTION_WORD = 58  # In tenths of a zipf.
# Two or more letters, or a number long enough to be a code. Hiragana alone is grammar, and
# the names of days, months and years rise with the calendar.
_WORD = r"\p{L}[\p{L}\p{M}]|\d[\d.]+\d"
_NO_CAUSE = r"^(\p{Hiragana}+|(19|20)\d\d|\d\d?(st|nd|rd|th))$"
COPY_DAYS = 30
_MOST_WORDS = 64  # The rarest of a long review.
# Many people write "great app" or "very slow". Stock praise runs longer than stock complaints.
_OWN_COMPLAINT_TOKENS, _OWN_PRAISE_TOKENS = 4, 8


def read_signs(reviews: pl.DataFrame, watched: Mapping[str, pl.Series]) -> pl.DataFrame:
    """`SIGNS` of the dated reviews. They come with their `sentiment` and their `topics`."""
    is_rated = pl.col("rating").is_not_null() | pl.col("label").is_not_null()
    verdict = pl.when(is_rated).then("label").otherwise("sentiment").fill_null("")
    own_tokens = pl.when(verdict == "pos").then(_OWN_PRAISE_TOKENS).otherwise(_OWN_COMPLAINT_TOKENS)
    segments = [f"{name}=" + pl.lit(cells).replace("", None) for name, cells in watched.items()]
    signs = reviews.with_columns(
        day=pl.col("date").dt.date().cast(pl.Int32),
        segments=pl.concat_list(segments).list.drop_nulls() if segments else [],
        copy=pl.when(pl.col("count_tokens") >= own_tokens).then(pl.col("text_hash") % 2**32),
        topics=pl.col("topics").list.eval(topic_terms(reviews["topics"].explode())),
        is_rated=is_rated,
        is_negative=verdict == "neg",
        is_complaint=verdict != "pos",
    ).drop_nulls("day")
    complaints = signs.with_row_index("row").filter("is_complaint")
    words = rarest_words(complaints).with_columns(row=pl.lit(complaints["row"]).gather("row"))
    signs = signs.with_row_index("row").join(words, on="row", how="left")
    signs = signs.with_columns(pl.col("words", "topics").fill_null([]))
    return signs.select(SIGNS.names()).cast(SIGNS).sort("day", "review")


def topic_terms(names: pl.Series) -> pl.Expr:
    """Turns the names in a list into hashes."""
    names = names.unique().drop_nulls()
    hashes = short_hashes([f"topic {name}" for name in names])
    return pl.element().replace_strict(names, hashes, return_dtype=pl.Int32)


def tag(reviews: pl.DataFrame) -> Iterator[Tokens]:
    """The built-in tagger serves every store, so that a word's hash never depends on a setting."""
    return tag_texts(reviews["text"], Tagging(any_language=True), reviews["language"])


def token_table(tokens: Tokens) -> pl.DataFrame:
    """A row per token. `word` is the hash of its lemma, and null if it names nothing."""
    used, places = tokens.used_words()
    spellings = [each.spelling for each in used]
    lemmas = load_pack(tokens.language).settings.fold_each([each.lemma for each in used])
    words = pl.DataFrame(
        {
            "spelling": pl.Series(spellings, dtype=pl.String),
            "tag": pl.Series([each.tag for each in used], dtype=pl.String),
            "word": short_hashes(lemmas),
            "zipf": _zipfs(spellings, tokens.language),
        }
    )
    spelling = pl.col("spelling")
    is_content = pl.col("tag").is_in(_CONTENT_TAGS) & (pl.col("zipf") < _FUNCTION_WORD)
    is_word = spelling.str.contains(_WORD) & ~spelling.str.contains(_NO_CAUSE)
    calendar = _calendar().get(tokens.language, set())
    is_date = [each.lemma in calendar or each.spelling in calendar for each in used]
    is_word &= ~pl.lit(pl.Series(is_date, dtype=pl.Boolean))
    words = words.with_columns(pl.when(is_content & is_word).then("word"))
    return words[places].with_columns(row=pl.Series(tokens.rows[tokens.stream.reviews()]))


def rarest_words(reviews: pl.DataFrame) -> pl.DataFrame:
    """The `words` of each `row` that has any."""
    tables = [pl.DataFrame(schema={"row": pl.UInt32(), "words": SIGNS["words"]})]
    for tokens in tag(reviews):
        words = token_table(tokens).select("row", "zipf", "word").drop_nulls()
        rarest = (
            pl.col("word").sort_by("zipf", "word").unique(maintain_order=True).head(_MOST_WORDS)
        )
        tables.append(words.group_by(pl.col("row").cast(pl.UInt32)).agg(words=rarest))
    return pl.concat(tables)


def _zipfs(spellings: list[str], language: str) -> np.ndarray:
    own = load_pack(language).frequencies
    frequencies = own if own.languages else _other_frequencies()
    if language not in frequencies.languages:
        return np.zeros(len(spellings), np.int16)
    return frequencies.table(short_hashes(spellings))[:, frequencies.languages.index(language)]


@cache
def _calendar() -> dict[str, set[str]]:
    rows = read_list(DATA / "alerts_calendar.tsv")
    return {row["language"]: set(row["words"].split(", ")) for row in rows}


@cache
def _other_frequencies() -> Frequencies:
    return Frequencies(DATA / "other_frequencies.parquet")


def is_first_copy(*within: str) -> pl.Expr:
    """False for a text that was also posted in the month before. Rows must be in order of day."""
    since_last = pl.col("day").diff().over("copy", *within)
    return pl.col("copy").is_null() | since_last.is_null() | (since_last > COPY_DAYS)
