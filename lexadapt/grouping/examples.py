"""The phrases and the quotations that show a topic."""

import polars as pl

from lexadapt.grouping.words import OWN_WORDS

_CONTEXT = 120  # Characters on either side of a phrase.
_BEST_LENGTH = 70
_CANDIDATES = 8
# How many mentions of one topic, kind and shard are read. Most of all are praise.
_MOST_READ = {"complaint": 300, "request": 300, "neutral": 100, "praise": 40}
_STOP = r"[.!?。！？\n]"


def is_read() -> pl.Expr:
    """A random few of each `cell`, which stands for a group, a topic and a kind."""
    return _rank(pl.col("lot")) <= pl.col("kind").replace_strict(_MOST_READ, return_dtype=pl.UInt32)


def count_phrases(mentions: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """`keys`, `phrase`, `count` and `gist`, which phrases with the same lemmas share."""
    # Each item of a list is a mention, and they may share one phrase.
    counted = mentions.filter(pl.struct("cell", "row", "phrase").is_first_distinct())
    # Two words say more than one, and more than a whole sentence. A thing alone says nothing.
    size, is_bare = pl.col("own_count"), (pl.col("said") < 0) & ~pl.col("phrase").str.contains(" ")
    worth = pl.when(is_bare).then(0).when(size == 2).then(3).when(size <= 3).then(2)
    return counted.select(
        *keys,
        gist=OWN_WORDS.list.eval(pl.element().hash() % (1 << 24)).list.sum().cast(pl.UInt32),
        phrase=_on_one_line(pl.col("phrase").str.to_lowercase()),
        count=((pl.col("fit") > 0) * worth.otherwise(1)).cast(pl.Int64),
    )


def find_examples(mentions: pl.DataFrame, texts: pl.Series, keys: list[str]) -> pl.DataFrame:
    """`keys`, `example` and `merit`: the sentences of the most telling mentions of each `cell`.

    A mention tells most if its phrase is plainly of its topic, and its rating agrees with it.
    """
    rating, kind = pl.col("rating").fill_null(3), pl.col("kind")
    agreement = pl.when(kind == "complaint").then(6 - rating).when(kind == "praise").then(rating)
    # The mentions of a short review are surer, and need less of the rest to be understood.
    merit = (pl.col("fit") + 0.01) * pl.col("weight").sqrt() * agreement.fill_null(3).clip(1, 4)
    merit /= 1 + _misfit(pl.lit(texts.str.len_bytes().gather(mentions["row"]))) / 4
    # Copies of a text have the same merit, and would crowd out the rest.
    best = mentions.with_columns(merit=merit)
    best = best.filter(
        (pl.col("cell") + pl.col("merit").hash() + pl.col("phrase").hash()).is_first_distinct()
    )
    best = best.filter(_rank(-pl.col("merit")) <= _CANDIDATES)
    best = best.sort(-pl.col("merit"), "start").unique(["row", "cell"], keep="first")

    text, start = pl.lit(texts.gather(best["row"])), pl.col("start")
    lead = start.clip(upper_bound=_CONTEXT)
    before, after = (
        side.str.replace_all(r"(\d)\.(\d)", "$1\0$2")  # "4.5" ends no sentence.
        for side in (text.str.slice(start - lead, lead), text.str.slice("end", _CONTEXT))
    )
    best = best.with_columns(
        before=before.str.replace(f"(?s)^.*{_STOP}", ""),
        after=after.str.replace(f"(?s)({_STOP}).*", "$1"),
    )
    # With no stop in reach, a word has most likely been cut.
    before, after = (
        pl.when(side.str.len_chars() == _CONTEXT).then(side.str.replace(word, "…")).otherwise(side)
        for side, word in ((pl.col("before"), r"^\S{0,20}\s?"), (pl.col("after"), r"\s?\S{0,20}$"))
    )
    example = pl.concat_str(before, "phrase", after).str.replace_all("\0", ".", literal=True)
    best = best.select(*keys, "merit", example=_on_one_line(example).str.strip_chars(",:;)-= "))
    merit = pl.col("merit") / (1 + _misfit(pl.col("example").str.len_chars()) / 2)
    return best.with_columns(merit.round(6))


def _rank(order: pl.Expr) -> pl.Expr:
    return order.rank("ordinal").over("cell")


def _misfit(length: pl.Expr) -> pl.Expr:
    return (length / _BEST_LENGTH).log().abs()


def _on_one_line(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(r"\s\s+|[^\S ]", " ")
