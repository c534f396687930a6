"""How right and how fast `aspects` is, through the public interface.

    python -m jobs.benchmarks.aspects GOLD [--split train] [--lexicon FILE] [--archive FOLDER]

GOLD holds files with a row for each gold opinion, and `en-hotels-ratings.parquet`. With an
`--archive` of reviews, `aspects` is also timed against `score` on it.
"""

import argparse
import statistics
import tempfile
from itertools import combinations
from pathlib import Path

import polars as pl

import lexadapt
from jobs.benchmarks.measuring import measure

MAIN = ("en-opener", "en-oats", "en-products", "en-apps", "en-mams", "es-opener")
_FURTHER = ("fr-opener", "de-opener", "it-opener")
_RATED = ("value", "rooms", "location", "cleanliness", "service")
_OVERLAP = pl.min_horizontal("end", "end_right") - pl.max_horizontal("start", "start_right")


def read_gold(path: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The sentences, and their distinct targets with a place in the text and a `polarity`."""
    rows = pl.read_parquet(path).with_columns(pl.col("id").rank("dense").cast(pl.Int64) - 1)
    targets = (
        rows.drop_nulls(["start", "target"])
        .filter(pl.col("polarity").is_in(["pos", "neg", "neutral"]))
        .unique(["id", "start", "end", "polarity"], maintain_order=True)
        .select("id", "target", "start", "end", "polarity")
    )
    return rows.unique("id").sort("id").select("id", "text"), targets.with_row_index("gold")


def table_of(targets: pl.DataFrame) -> pl.DataFrame:
    return targets.select(aspect=pl.lit("target"), term="target")


def overlapping(targets: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """Each pair of a gold target and a numbered `mention` that overlap, the most first."""
    places = pl.col("id", "start", "end").cast(pl.Int64)
    mentions = mentions.with_columns(places).with_row_index("mention")
    pairs = targets.with_columns(places).join(mentions, on="id").filter(_OVERLAP > 0)
    return pairs.sort(-_OVERLAP, "gold", "mention")


def right_when_given(targets: pl.DataFrame, mentions: pl.DataFrame) -> float:
    best = overlapping(targets, mentions).unique("gold", keep="first")
    return len(best.filter(pl.col("polarity") == pl.col("sentiment"))) / len(targets)


def f1_when_found(targets: pl.DataFrame, mentions: pl.DataFrame) -> float:
    """Over positive and negative targets, matched one to one by overlap and sign."""
    targets = targets.filter(pl.col("polarity") != "neutral")
    pairs = overlapping(targets, mentions).filter(pl.col("polarity") == pl.col("sentiment"))
    matched = pairs.unique("gold", keep="first", maintain_order=True).unique("mention")
    return 2 * len(matched) / (len(targets) + len(mentions))


def targets_table(gold: Path, split: str, lexicon: str) -> None:
    print(f"{'':<14}{'given, % right':>16}{'found, F1':>12}")
    results = []
    for name in (*MAIN, *_FURTHER):
        sentences, targets = read_gold(gold / f"{name}-{split}.parquet")
        own, lang = lexicon if name.startswith("en") else "general", name[:2]
        given = lexadapt.aspects(sentences, own, aspects=table_of(targets), lang=lang)
        found = lexadapt.aspects(sentences, own, lang=lang)
        results.append((right_when_given(targets, given), f1_when_found(targets, found)))
        print(f"{name:<14}{100 * results[-1][0]:>16.1f}{100 * results[-1][1]:>12.1f}")
        if name == MAIN[-1]:
            right, f1 = map(statistics.mean, zip(*results, strict=True))
            print(f"{'mean of these':<14}{100 * right:>16.1f}{100 * f1:>12.1f}")


def ratings_order(gold: Path, lexicon: str) -> None:
    """Of two aspects that a reviewer rated two stars apart, the better should score higher."""
    reviews = pl.read_parquet(gold / "en-hotels-ratings.parquet").with_row_index("id")
    rows = lexadapt.aspects(reviews.select("id", "text"), lexicon, aspects="hotels", by="review")
    stars = reviews.unpivot(_RATED, index="id", variable_name="aspect", value_name="stars")
    stars = stars.filter(pl.col("stars") > 0)
    for name, kept in (("every row", rows), ("judged rows", rows.filter(pl.col("score") != 0))):
        covered = stars.join(kept.cast({"id": pl.UInt32}), on=["id", "aspect"])
        pairs = pl.concat(
            covered.filter(aspect=one).join(covered.filter(aspect=other), on="id")
            for one, other in combinations(_RATED, 2)
        )
        gap = pl.col("stars") - pl.col("stars_right")
        pairs = pairs.filter(gap.abs() >= 2)
        right = pairs.filter((pl.col("score") - pl.col("score_right")) * gap > 0)
        print(
            f"Ratings, {name}: {len(right) / len(pairs):.1%} of {len(pairs):,} pairs in order, "
            f"{len(covered) / len(stars):.1%} of ratings covered"
        )


def speed(archive: Path, lexicon: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        common = (archive, "-o", Path(folder) / "rows.parquet", "--lexicon", lexicon)
        usual = measure("score", *common, repeats=2)
        print(f"{'score':<42}{usual.seconds:>7.2f} s {usual.mebibytes:>6.0f} MiB")
        for options in ("", "--aspects hotels", "--aspects hotels --by review", "--by aspect"):
            cost = measure("aspects", *common, *options.split(), repeats=2)
            print(
                f"aspects {options:<34}{cost.seconds:>7.2f} s {cost.mebibytes:>6.0f} MiB "
                f"{cost.seconds / usual.seconds:.2f}x the time"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--split", choices=["train", "test"], default="test")
    parser.add_argument("--lexicon", default="general", help="The lexicon for English.")
    parser.add_argument("--archive", type=Path)
    options = parser.parse_args()
    targets_table(options.gold, options.split, options.lexicon)
    if options.split == "test":
        ratings_order(options.gold, options.lexicon)
    if options.archive:
        speed(options.archive, options.lexicon)


if __name__ == "__main__":
    main()
