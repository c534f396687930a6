"""Quotations that show a topic."""

import polars as pl

_CONTEXT = 120  # Characters on either side of a phrase.
_BEST_LENGTH = 70
_CANDIDATES = 4  # For each quotation wanted.
_STOPS = ".!?。！？\n"


def find_examples(
    mentions: pl.DataFrame, texts: pl.Series, keys: list[str], count: int
) -> pl.DataFrame:
    """For each of `keys`, some rows of `example` and `merit`: the sentences of telling mentions.

    A mention tells most if its phrase is plainly of its topic, and its rating agrees with it.
    """
    rating, kind = pl.col("rating").fill_null(3), pl.col("kind")
    agreement = pl.when(kind == "complaint").then(6 - rating).when(kind == "praise").then(rating)
    # The mentions of a short review are surer, and need less of the rest to be understood.
    brevity = (texts.str.len_bytes().gather(mentions["row"]) / _BEST_LENGTH).log().abs()
    merit = (pl.col("fit") + 0.01) * pl.col("weight").sqrt() * agreement.fill_null(3).clip(1, 4)
    best = (
        mentions.with_columns(merit=merit / (1 + brevity / 4))
        .sort("merit", descending=True, maintain_order=True)
        .unique(["row", *keys], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over(keys) < _CANDIDATES * count)
    )
    text, start, end = pl.lit(texts.gather(best["row"])), pl.col("start"), pl.col("end")
    lead = start.clip(upper_bound=_CONTEXT)
    before, after = text.str.slice(start - lead, lead), text.str.slice(end, _CONTEXT)
    # A stop ends a sentence unless a digit follows. With no stop in reach, a word is cut.
    inside = rf"(?:[^{_STOPS}]|\.\d)"
    cut = inside + f"{{{_CONTEXT}}}"
    before = (
        before.str.extract(f"({inside}*)$")
        .str.replace(f"^({cut})$", "\0$1")
        .str.replace(r"^\x00\S{0,20}\s?", "…")
    )
    after = (
        after.str.extract(f"^({inside}*[{_STOPS}]?)")
        .str.replace(f"^({cut})$", "$1\0")
        .str.replace(r"\s?\S{0,20}\x00$", "…")
    )
    example = pl.concat_str(before, "phrase", after).str.replace_all(r"\s+", " ").str.strip_chars()
    example = example.str.strip_chars_start(",:;)-= ")
    length = (example.str.len_chars() / _BEST_LENGTH).log().abs()
    return best.select(*keys, example=example, merit=(pl.col("merit") / (1 + length / 2)).round(6))
