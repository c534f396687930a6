"""Every update by every selection of Demiroz et al. 2012, beside the paper's figures.

    python -m jobs.papers.adaptation CORPORA [--base general] [--tagger nltk]

CORPORA holds en-hotels and en-movies, each as NAME-train.parquet and NAME-test.parquet.
"""

import logging
import tempfile
from pathlib import Path

import typer

import lexadapt
from jobs.benchmarks.corpora import percent_right
from lexadapt.adapting.settings import METHODS

# Accuracy with SentiWordNet, and after adapting it, from the paper's abstract.
PAPER = {"en-hotels": (77, 83), "en-movies": (61, 66)}
SELECTIONS = (
    "top:5",
    "top:10",
    "threshold:5",
    "threshold:10",
    "threshold:-10,5",
    "iterative",
    "top:10+middle:5",
    "threshold:5+middle:-1,2",
)


def reproduce(name: str, train: Path, test: Path, base: str) -> None:
    methods = [method for method in METHODS if method != "fit"]
    unadapted, best = percent_right(test, base), 0.0
    print(f"\n{name:<24}", *(f"{method:>14}" for method in methods))
    for select in SELECTIONS:
        row = [
            percent_right(test, lexadapt.adapt(train, base, method, select)) for method in methods
        ]
        print(f"{select:<24}", *(f"{value:>14.1f}" for value in row), flush=True)
        best = max(best, *row)
    before, after = PAPER[name]
    print(f"{base}: {unadapted:.1f}% unadapted, {best:.1f}% at best.", end=" ")
    print(f"The paper's SentiWordNet: {before}% and {after}%.")


def main(corpora: Path, base: str = "sentiwordnet", tagger: str = "builtin") -> None:
    logging.disable(logging.WARNING)  # Each cell would tell of the same few foreign reviews.
    for name in PAPER:
        with tempfile.TemporaryDirectory() as work:
            train, test = Path(work, "train"), Path(work, "test")
            for folder in (train, test):
                lexadapt.tag(corpora / f"{name}-{folder.name}.parquet", folder, tagger=tagger)
            reproduce(name, train, test, base)


if __name__ == "__main__":
    typer.run(main)
