"""The fitted lexicon beside a bigram SVM: accuracy, truth, steadiness and cost. Linux only.

    python -m jobs.benchmarks.fit CORPORA ASPECTS APPS [--archive DIR]... [--only PART]...

ASPECTS holds en-opener and en-hotels-ratings, and APPS the archives threads, uber and covid-apps.
`--archive` is a folder of a million reviews or more in Parquet files, for the figures at scale.
"""

import logging
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
import typer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import lexadapt
from jobs.benchmarks import fit_over_time, fit_truth, peers
from jobs.benchmarks.corpora import (
    ENGLISH_AND_SPANISH,
    OTHER_PACKS,
    WITHOUT_PACK,
    count_agreeing,
    percent_right,
    read_corpus,
)
from jobs.benchmarks.measuring import measure

GROUPS = {"accuracy": ENGLISH_AND_SPANISH, "packs": OTHER_PACKS, "others": WITHOUT_PACK}
PARTS = (
    *GROUPS,
    "unrated",
    "archives",
    "truth",
    "opinions",
    "stars",
    "nights",
    "reversal",
    "scale",
)
FEW_LABELS = 100

Row = tuple[str, dict[str, float]]


def percent_right_by_svm(test: pl.DataFrame, predict: peers.Score) -> float:
    return 100 * count_agreeing(predict(test["text"].to_list()), test["label"]) / len(test)


def character_svm(train: pl.DataFrame) -> peers.Score:
    """The SVM for a script without spaces."""
    vectoriser = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), min_df=2, sublinear_tf=True)
    pipeline = make_pipeline(vectoriser, LinearSVC(random_state=0))
    return pipeline.fit(train["text"].to_list(), train["label"].to_list()).predict


def accuracy(corpora: Path, group: str) -> Iterator[Row]:
    for name in GROUPS[group]:
        train, test = read_corpus(corpora, f"{name}-train"), read_corpus(corpora, f"{name}-test")
        svm = character_svm if name.startswith("ja") else peers.bigram_svm
        row = {
            "fit": percent_right(test, lexadapt.adapt(train)),
            "SVM": percent_right_by_svm(test, svm(train)),
        }
        if group != "others":
            row["general"] = percent_right(test, "general")
        if group == "accuracy":
            few = train.head(FEW_LABELS)
            row["fit, 100"] = percent_right(test, lexadapt.adapt(few))
            row["SVM, 100"] = percent_right_by_svm(test, peers.bigram_svm(few, min_df=1))
        yield name, row


def unrated(corpora: Path) -> Iterator[Row]:
    """The train texts with no labels, and with only their first labels."""
    for name in ENGLISH_AND_SPANISH:
        train, test = read_corpus(corpora, f"{name}-train"), read_corpus(corpora, f"{name}-test")
        few = train.select("text", pl.when(pl.int_range(pl.len()) < FEW_LABELS).then("label"))
        row = {
            "general": percent_right(test, "general"),
            "no labels": percent_right(test, lexadapt.adapt(train.select("text"))),
            "100": percent_right(test, lexadapt.adapt(few)),
        }
        yield name, row


def print_table(named: Iterator[Row]) -> None:
    rows: list[list[float]] = []
    for name, row in named:
        if not rows:
            print(f"\n{'% right':<16}", *(f"{heading:>9}" for heading in row))
        rows.append([*row.values()])
        print(f"{name:<16}", *(f"{value:>9.1f}" for value in rows[-1]), flush=True)
    print(f"{'mean':<16}", *(f"{value:>9.2f}" for value in np.mean(rows, axis=0)))


def archives(corpora: Path, work: Path) -> None:
    for name, test_name in (("en-hotels", "en-hotels"), ("en-imdb", "en-imdb-archive")):
        path, test = work / f"{name}.parquet", read_corpus(corpora, f"{test_name}-test")
        cost = measure("adapt", corpora / f"{name}-archive.parquet", "-o", path, repeats=2)
        labelled, start = (
            read_corpus(corpora, f"{name}-archive").drop_nulls("label"),
            time.perf_counter(),
        )
        svm = peers.bigram_svm(labelled)
        seconds = time.perf_counter() - start
        print(f"\nTrained on {name}-archive")
        print(f"fit {percent_right(test, path):.1f}%, {cost.seconds:.1f} s in all")
        print(f"SVM {percent_right_by_svm(test, svm):.1f}%, {seconds:.1f} s", end=" ")
        print(f"to vectorise and fit: {seconds / cost.seconds:.1f} times as long")


def scale(archive: Path, work: Path) -> None:
    lexicon = work / "archive.parquet"
    adapt = measure("adapt", archive, "-o", lexicon)
    score = measure("score", archive, "-o", work / "scores.parquet", "--lexicon", lexicon)
    print(f"\nOn {archive.name}, adapt takes {adapt.seconds:.1f} s and {adapt.mebibytes:.0f} MiB:")
    print(f"{adapt.seconds / score.seconds:.2f} times the {score.seconds:.1f} s of score")


def main(
    corpora: Path,
    aspects: Path,
    apps: Path,
    archive: list[Path] | None = None,
    only: list[str] | None = None,
) -> None:
    parts = only or PARTS
    if unknown := set(parts) - set(PARTS):
        raise typer.BadParameter(f"{unknown.pop()} is not one of {', '.join(PARTS)}.")
    logging.disable(logging.WARNING)
    for group in GROUPS:
        if group in parts:
            print_table(accuracy(corpora, group))
    if "unrated" in parts:
        print_table(unrated(corpora))
    hotels = read_corpus(corpora, "en-hotels-archive")
    if "truth" in parts:
        fit_truth.report(lexadapt.adapt(hotels), corpora, aspects)
    if "opinions" in parts:
        for name in ("threads", "uber", "covid-apps"):
            fit_truth.opinions(name, lexadapt.adapt(read_corpus(apps, name)))
        electronics = read_corpus(corpora, "en-electronics-train")
        fit_truth.opinions("en-electronics", lexadapt.adapt(electronics))
    for name in ("threads", "uber") if "stars" in parts else ():
        fit_truth.stars_by_probability(name, read_corpus(apps, name))
    if "nights" in parts:
        fit_over_time.nights(hotels, read_corpus(aspects, "en-hotels-ratings"))
    if "reversal" in parts:
        fit_over_time.reversal(hotels)
    with tempfile.TemporaryDirectory() as work:
        if "archives" in parts:
            archives(corpora, Path(work))
        for folder in archive or () if "scale" in parts else ():
            scale(folder, Path(work))
            fit_over_time.new_word(folder, Path(work))


if __name__ == "__main__":
    typer.run(main)
