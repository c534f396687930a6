"""The fitted lexicon beside a bigram SVM: accuracy, calibration, time and memory. Linux only.

    python -m jobs.benchmarks.fit CORPORA [--archive DIR] [--only accuracy]

`--archive` is a folder of a million reviews in Parquet files, for the figures at scale.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import lexadapt
from jobs.benchmarks import peers
from jobs.benchmarks.measuring import measure

PAIRS = (
    *(f"en-{domain}" for domain in ("hotels", "movies", "imdb", "electronics", "apps")),
    *(f"es-{domain}" for domain in ("movies", "hotels", "apps")),
)
FEW_LABELS = 100
CALIBRATION_BINS = 10


def read(corpora: Path, name: str) -> pl.DataFrame:
    return pl.read_parquet(corpora / f"{name}.parquet")


def percent_right(test: pl.DataFrame, lexicon: lexadapt.Lexicon | str) -> float:
    return 100 * lexadapt.evaluate(test, lexicon)["accuracy"]


def percent_right_by_svm(test: pl.DataFrame, predict: peers.Score) -> float:
    return 100 * float(np.mean(predict(test["text"].to_list()) == test["label"].to_numpy()))


def accuracy(corpora: Path) -> None:
    header = ["general", "fit", "SVM", "fit - SVM", "fit, 100", "SVM, 100", "100 - general"]
    print(f"{'Accuracy (%)':<16}", *(f"{name:>13}" for name in header))
    rows = {}
    for name in PAIRS:
        train, test = read(corpora, f"{name}-train"), read(corpora, f"{name}-test")
        few = train.head(FEW_LABELS)
        general = percent_right(test, "general")
        fit, few_fit = (percent_right(test, lexadapt.adapt(rows)) for rows in (train, few))
        svm = percent_right_by_svm(test, peers.bigram_svm(train))
        few_svm = percent_right_by_svm(test, peers.bigram_svm(few, min_df=1))
        rows[name] = [general, fit, svm, fit - svm, few_fit, few_svm, few_fit - general]
        print(f"{name:<16}", *(f"{value:>13.1f}" for value in rows[name]), flush=True)
    print(f"{'mean':<16}", *(f"{value:>13.2f}" for value in np.mean([*rows.values()], axis=0)))


def calibration_error(scored: pl.DataFrame, share_positive: float) -> float:
    """Expected calibration error, with the rows weighted to the given mix of labels."""
    is_positive = pl.col("label") == "pos"
    share = pl.when(is_positive).then(share_positive).otherwise(1 - share_positive)
    bins = (
        scored.drop_nulls("probability")
        .with_columns(weight=share / pl.len().over("label"))
        .group_by((pl.col("probability") * CALIBRATION_BINS).floor().clip(0, CALIBRATION_BINS - 1))
        .agg(gap=(pl.col("weight") * (pl.col("probability") - is_positive)).sum().abs())
    )
    return float(bins["gap"].sum())


def skewed(corpora: Path, work: Path) -> None:
    train, test = read(corpora, "en-hotels-archive"), read(corpora, "en-hotels-test")
    labelled = train.drop_nulls("label")
    path = work / "hotels.parquet"
    cost = measure("adapt", corpora / "en-hotels-archive.parquet", "-o", path, repeats=2)
    start = time.perf_counter()
    svm = peers.bigram_svm(labelled)
    svm_seconds = time.perf_counter() - start

    lexicon = lexadapt.load_lexicon(path)
    share_positive = len(labelled.filter(label="pos")) / len(labelled)
    error = calibration_error(lexadapt.score(test, lexicon, keep="label"), share_positive)
    print(f"\nTrained on en-hotels-archive ({share_positive:.0%} positive)")
    print(f"fit  {percent_right(test, lexicon):.1f}%, calibration error {error:.3f},", end=" ")
    print(f"{len(lexicon.table):,} rows, {cost.seconds:.1f} s for the whole process")
    print(f"SVM  {percent_right_by_svm(test, svm):.1f}%, {svm_seconds:.1f} s", end=" ")
    print(f"to vectorise and fit: {svm_seconds / cost.seconds:.1f} times as long")


def scale(corpora: Path, archive: Path, work: Path) -> None:
    reviews = pl.scan_parquet(archive / "*.parquet")
    count = reviews.select(pl.len()).collect().item()
    print(f"\n{count:,} reviews, whole process")
    for method in ("fit", "delta-score"):
        cost = measure("adapt", archive, "-o", work / "archive.parquet", "--method", method)
        print(f"adapt, {method:<13}{cost.seconds:>7.1f} s {cost.mebibytes:>6.0f} MiB")

    lexicon = work / "hotels.parquet"
    measure("adapt", corpora / "en-hotels-archive.parquet", "-o", lexicon)
    cost = measure("score", archive, "-o", work / "scores.parquet", "--lexicon", lexicon)
    rate = count / cost.seconds
    print(f"score, fitted       {cost.seconds:>7.1f} s {cost.mebibytes:>6.0f} MiB {rate:,.0f}/s")
    train = read(corpora, "en-hotels-train")
    for peer, size in ((peers.vader, 4_000), (peers.bigram_svm, 40_000)):
        theirs = peers.reviews_per_second(peer, train, reviews.head(size).collect()["text"])
        print(f"{peer.__name__:<20}{theirs:>9,.0f}/s on the same cores: {rate / theirs:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--archive", type=Path)
    parser.add_argument("--only", choices=["accuracy", "skewed", "scale"])
    args = parser.parse_args()
    if args.only == "scale" and not args.archive:
        parser.error("--only scale needs --archive")
    with tempfile.TemporaryDirectory() as work:
        if args.only in (None, "accuracy"):
            accuracy(args.corpora)
        if args.only in (None, "skewed"):
            skewed(args.corpora, Path(work))
        if args.only in (None, "scale") and args.archive:
            scale(args.corpora, args.archive, Path(work))


if __name__ == "__main__":
    main()
