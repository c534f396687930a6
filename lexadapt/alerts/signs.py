"""The little that alerts need to know of each review.

A term is a word or a topic that a review complains with. Only its hash is kept, which is positive
for a word and negative for a topic. The term 0 stands for the review as a whole.
"""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from lexadapt.languages.frequencies import short_hashes
from lexadapt.languages.packs import load_pack
from lexadapt.runtime.growing import Columns, GrowingTable
from lexadapt.runtime.resources import DATA, read_list
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Tokens, Word, Words

SIGNS = pl.Schema(
    {
        "review": pl.UInt64(),
        "day": pl.Int32(),  # Since 1970.
        "item": pl.String(),
        "source": pl.String(),
        "language": pl.String(),
        "segments": pl.List(pl.String()),  # Such as "version=2.1".
        "copy": pl.UInt32(),  # The same in copies of a text.
        "is_stock": pl.Boolean(),  # So short that many people write it, as "great app" is.
        "is_rated": pl.Boolean(),
        "is_negative": pl.Boolean(),
        "is_positive": pl.Boolean(),
        "terms": pl.List(pl.Int32()),  # The topics, and then the words.
    }
)
MENTIONS = pl.List(
    pl.Struct({"start": pl.UInt32(), "end": pl.UInt32(), "kind": pl.String(), "topic": pl.String()})
)
COPY_DAYS = 30
_STOCK_COMPLAINT_TOKENS, _STOCK_PRAISE_TOKENS, _SHORT_REVIEW_TOKENS = 3, 7, 60
_MOST_WORDS = 64  # The rarest of a long review.
_CONTENT_TAGS = ["NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "X"]
_FUNCTION_WORD = 58  # In tenths of a zipf.
# Two or more letters, or a number long enough to be an error code. Hiragana alone is grammar, and
# years and versions rise with the calendar.
_WORD = r"\p{L}[\p{L}\p{M}]|\d{3}"
_NO_CAUSE = r"^(\p{Hiragana}+|(19|20)\d\d|\d\d?(st|nd|rd|th)|v?\d+(\.\d+)+)$"
_SENTENCE = r"(?:[^.!?。！？\n]|\.\d)*[.!?。！？\n]*"

_IS_RATED = pl.col("rating").is_not_null() | pl.col("label").is_not_null()
_VERDICT = pl.when(_IS_RATED).then("label").otherwise("sentiment").fill_null("")
_described: WeakKeyDictionary[Words, GrowingTable] = WeakKeyDictionary()


def read_signs(reviews: pl.DataFrame, watched: Mapping[str, pl.Series]) -> pl.DataFrame:
    """`SIGNS` of the dated reviews, which come with their `sentiment` and their `MENTIONS`."""
    stock = pl.when(_VERDICT == "pos").then(_STOCK_PRAISE_TOKENS).otherwise(_STOCK_COMPLAINT_TOKENS)
    segments = [f"{name}=" + pl.lit(cells).replace("", None) for name, cells in watched.items()]
    signs = reviews.with_columns(
        day=pl.col("date").dt.date().cast(pl.Int32),
        segments=pl.concat_list(segments).list.drop_nulls() if segments else [],
        copy=pl.col("text_hash") % 2**32,
        is_stock=pl.col("count_tokens").fill_null(0) <= stock,
        is_rated=_IS_RATED,
        is_negative=_VERDICT == "neg",
        is_positive=_VERDICT == "pos",
    ).drop_nulls("day")
    complaints = _mentions(signs).filter("complains")
    topics = complaints.select("review", "topic").drop_nulls().unique()
    topics = topics.select("review", term=topic_terms(topics["topic"])).sort("term")
    # Most text is in positive reviews, so only the phrases that complain are read there.
    start, end = pl.col("start"), pl.col("end")
    grumbles = complaints.join(signs.filter("is_positive")["review", "language", "text"], "review")
    grumbles = grumbles.select("review", "language", pl.col("text").str.slice(start, end - start))
    said = sentences_of(signs.filter(~pl.col("is_positive"))).filter("is_said")
    words = rarest_words(pl.concat([said.select(grumbles.columns), grumbles]))
    terms = pl.concat([topics, words]).group_by("review").agg(terms="term")
    signs = signs.join(terms, on="review", how="left").with_columns(pl.col("terms").fill_null([]))
    return signs.select(SIGNS.names()).cast(SIGNS).sort("day", "review")


def sentences_of(reviews: pl.DataFrame) -> pl.DataFrame:
    """Each sentence's `start`, `text` and `topics`, and whether it `complains` and `is_said`.

    Terms come from what is said: the complaints of a positive review, all of any other that is
    short, and all but the praise of a long one.
    """
    length = pl.col("text").str.len_chars()
    sentences = (
        reviews.select(
            *("review", "language", pl.col("text").str.extract_all(_SENTENCE)),
            is_positive=_VERDICT == "pos",
            is_short=pl.col("count_tokens") <= _SHORT_REVIEW_TOKENS,
        )
        .explode("text")
        .filter(length > 0)
        .with_columns(start=(length.cum_sum() - length).over("review"))
        .with_row_index("sentence")
    )
    mentions = _mentions(reviews).join_asof(
        sentences["review", "start", "sentence"], on="start", by="review", check_sortedness=False
    )
    found = mentions.group_by("sentence").agg(
        topics=pl.col("topic").filter("complains").drop_nulls(),
        complains=pl.col("complains").any(),
        praises=(pl.col("kind") == "praise").any(),
    )
    sentences = sentences.join(found, on="sentence", how="left", maintain_order="left")
    sentences = sentences.with_columns(pl.col("complains", "praises").fill_null(False))
    is_plain = ~pl.col("is_positive") & (pl.col("is_short") | ~pl.col("praises"))
    return sentences.select(
        *("review", "language", "start", "text", "topics", "complains"),
        is_said=pl.col("complains") | is_plain,
    )


def _mentions(reviews: pl.DataFrame) -> pl.DataFrame:
    """What an unrated ticket is about is its complaint."""
    kind = pl.col("kind")
    complains = kind.is_in(["complaint", "request"]) | ((kind == "neutral") & ~pl.col("is_rated"))
    lists = reviews.select("review", pl.col("mentions").cast(MENTIONS), is_rated=_IS_RATED)
    mentions = lists.explode("mentions").unnest("mentions").drop_nulls("start")
    return mentions.with_columns(complains=complains).sort("start")


def topic_terms(names: pl.Series) -> pl.Series:
    distinct = names.unique()
    hashes = short_hashes(distinct.to_list()) | np.int32(-(2**31))
    return names.replace_strict(distinct, hashes, return_dtype=pl.Int32).cast(pl.Int32)


def rarest_words(sentences: pl.DataFrame) -> pl.DataFrame:
    """Each `review` and `term`."""
    tables = [pl.DataFrame(schema={"review": pl.UInt64(), "term": pl.Int32(), "zipf": pl.Int16()})]
    for tokens in tag(sentences):
        words = token_table(tokens).drop_nulls()
        tables.append(words.select(sentences["review"].gather(words["row"]), "term", "zipf"))
    words = pl.concat(tables).group_by("review", "term").min().sort("zipf", "term")
    return words.group_by("review").head(_MOST_WORDS).drop("zipf")


def tag(sentences: pl.DataFrame) -> Iterator[Tokens]:
    """The built-in tagger serves every store, so that a word's hash never depends on a setting."""
    return tag_texts(sentences["text"], Tagging(any_language=True), sentences["language"])


def token_table(tokens: Tokens) -> pl.DataFrame:
    """A row per token. Its `term` is null if it names nothing."""
    if tokens.words not in _described:
        describe = partial(_describe, tokens.language)
        _described[tokens.words] = GrowingTable(tokens.words.values, describe)
    columns, ids = _described[tokens.words].columns(), tokens.stream.ids
    table = pl.DataFrame({name: column.take(ids) for name, column in columns.items()})
    rows = tokens.rows[tokens.stream.reviews()]
    return table.select(pl.when("names_something").then("term"), "zipf", row=pl.Series(rows))


def _describe(language: str, new: list[Word]) -> Columns:
    words = pl.DataFrame(new, dict.fromkeys(Word._fields, pl.String), orient="row")
    zipfs = load_pack(language).zipfs(words["spelling"].to_list())
    lemmas = load_pack(language).settings.fold_each(words["lemma"].to_list())
    spelling, calendar = pl.col("spelling"), _calendar().get(language, [])
    is_content = pl.col("tag").is_in(_CONTENT_TAGS) & (pl.lit(zipfs) < _FUNCTION_WORD)
    is_date = spelling.is_in(calendar) | pl.col("lemma").is_in(calendar)
    is_word = spelling.str.contains(_WORD) & ~spelling.str.contains(_NO_CAUSE) & ~is_date
    return {
        "term": short_hashes(lemmas) & np.int32(2**31 - 1),
        "zipf": zipfs,
        "names_something": words.select(is_content & is_word).to_series().to_numpy(),
    }


@cache
def _calendar() -> dict[str, list[str]]:
    rows = read_list(DATA / "alerts_calendar.tsv")
    return {row["language"]: row["words"].split(", ") for row in rows}
