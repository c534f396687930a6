"""Whether the fit is steady from night to night, and yet follows what is new."""

from pathlib import Path

import polars as pl

import lexadapt

NIGHTS = 12
NEW_USES = 30


def nights(archive: pl.DataFrame, unseen: pl.DataFrame) -> None:
    """A store that is fed month by month publishes what `adapt` makes of all it has so far."""
    month = pl.col("date").dt.truncate("1mo")
    months = archive.select(month.unique().sort()).to_series().tail(NIGHTS + 1)
    print(f"\n{'Month':<10} {'signs flipped':>14} {'verdicts changed':>17}")
    before = None
    for last in months:
        lexicon = lexadapt.adapt(archive.filter(month <= last))
        table, verdicts = lexicon.table, lexadapt.score(unseen, lexicon)["sentiment"]
        if before:
            both = table.join(before[0], on=["language", "term", "pos"])
            flips = (both["polarity"] * both["polarity_right"] < 0).sum()
            changed = verdicts.ne_missing(before[1]).to_numpy().mean()
            print(f"{last:%Y-%m}    {flips:>14} {changed:>17.2%}", flush=True)
        before = table, verdicts


def reversal(archive: pl.DataFrame) -> None:
    """A made-up word is praise for years, and in the latest year a rarer complaint."""
    is_latest = pl.col("date") > pl.col("date").max().dt.offset_by("-1y")
    is_chosen = pl.col("label") == pl.when(is_latest).then(pl.lit("neg")).otherwise(pl.lit("pos"))
    said = pl.when(is_chosen & (pl.int_range(pl.len()) % 40 == 0)).then(pl.lit(" It was zorbish."))
    planted = archive.with_columns(pl.col("text") + said.fill_null(""))
    print()
    for name, reviews in (("Before", planted.remove(is_latest)), ("After", planted)):
        print(f"{name} its meaning reverses: {describe(lexadapt.adapt(reviews), 'zorbish')}")


def new_word(archive: Path, work: Path) -> None:
    """A made-up word arrives in one night's five-star reviews."""
    night = pl.read_parquet(next(archive.glob("*.parquet"))).filter(rating=5).head(NEW_USES)
    night = night.with_columns(pl.col("id") + "-new", pl.col("text") + " It was zorbish.")
    night.write_parquet(work / "night.parquet")
    print(f"A new word: {describe(lexadapt.adapt([archive, work / 'night.parquet']), 'zorbish')}")


def describe(lexicon: lexadapt.Lexicon, term: str) -> str:
    rows = lexicon.table.filter(term=term).select("polarity", "tf_pos", "tf_neg").rows()
    return "{:+.2f}, from {} positive and {} negative uses".format(*rows[0]) if rows else "no row"
