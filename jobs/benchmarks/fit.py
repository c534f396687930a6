"""The fitted lexicon beside a bigram SVM: accuracy, truth, steadiness and cost. Linux only.

    python -m jobs.benchmarks.fit CORPORA ASPECTS [--archive DIR]... [--only PART]...

ASPECTS holds en-opener and en-hotels-ratings. `--archive` is a folder of a million reviews or more
in Parquet files, for the figures at scale.
"""

import argparse
import logging
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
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
PARTS = (*GROUPS, "archives", "truth", "nights", "reversal", "scale")
FEW_LABELS = 100


def percent_right_by_svm(test: pl.DataFrame, predict: peers.Score) -> float:
    return 100 * count_agreeing(predict(test["text"].to_list()), test["label"]) / len(test)


def character_svm(train: pl.DataFrame) -> peers.Score:
    """The SVM for a script without spaces."""
    vectoriser = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), min_df=2, sublinear_tf=True)
    pipeline = make_pipeline(vectoriser, LinearSVC(random_state=0))
    return pipeline.fit(train["text"].to_list(), train["label"].to_list()).predict


def accuracy(corpora: Path, group: str) -> None:
    """Only the languages with no pack are named with `lang`."""
    rows: list[list[float]] = []
    for name in GROUPS[group]:
        train, test = read_corpus(corpora, f"{name}-train"), read_corpus(corpora, f"{name}-test")
        lang = name[:2] if group == "others" else None
        svm = character_svm if lang == "ja" else peers.bigram_svm
        row = {
            "fit": percent_right(test, lexadapt.adapt(train, lang=lang), lang=lang),
            "SVM": percent_right_by_svm(test, svm(train)),
        }
        if not lang:
            row["general"] = percent_right(test, "general")
        if group == "accuracy":
            few = train.head(FEW_LABELS)
            row["fit, 100"] = percent_right(test, lexadapt.adapt(few))
            row["SVM, 100"] = percent_right_by_svm(test, peers.bigram_svm(few, min_df=1))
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("aspects", type=Path)
    parser.add_argument("--archive", type=Path, action="append", default=[])
    parser.add_argument("--only", choices=PARTS, action="append")
    args = parser.parse_args()
    parts = args.only or PARTS
    logging.disable(logging.WARNING)
    for group in GROUPS:
        if group in parts:
            accuracy(args.corpora, group)
    hotels = read_corpus(args.corpora, "en-hotels-archive")
    with tempfile.TemporaryDirectory() as work:
        if "archives" in parts:
            archives(args.corpora, Path(work))
        if "truth" in parts:
            fit_truth.report(lexadapt.adapt(hotels), args.corpora, args.aspects)
        if "nights" in parts:
            fit_over_time.nights(hotels, read_corpus(args.aspects, "en-hotels-ratings"))
        if "reversal" in parts:
            fit_over_time.reversal(hotels)
        for archive in args.archive if "scale" in parts else ():
            scale(archive, Path(work))
            fit_over_time.new_word(archive, Path(work))


if __name__ == "__main__":
    main()
