"""Table 1 of Brooke, Tofiloski and Taboada 2009: python -m jobs.papers.socal CORPORA

CORPORA holds NAME-test.parquet files with `text` and `label`. Electronics reviews stand in for the
paper's cameras, and the total is over the paper's three corpora. Only the row that says so has the
rules that go past the paper.
"""

from collections.abc import Sequence
from pathlib import Path

import polars as pl
import typer

import lexadapt
from jobs.benchmarks import peers
from jobs.benchmarks.corpora import count_agreeing, read_corpus
from jobs.papers.tables import accuracy_cells
from lexadapt.cli.display import show_table

CORPORA = ["en-epinions", "en-movies", "en-electronics", "en-hotels"]
# The rules that are switched off, and the paper's figures for its three corpora and their total.
ABLATIONS = {
    "All features": ([], "80.3 76.4 80.3 78.7"),
    "No negation": (["negation"], "75.8 74.6 76.1 75.4"),
    "No intensification": (
        ["intensifiers", "capitals", "exclamation", "contrast"],
        "79.0 74.7 77.5 76.5",
    ),
    "No irrealis": (["irrealis"], "78.8 74.8 79.6 77.6"),
    "No negative weight": (["negative-weight"], "71.8 75.6 71.5 73.2"),
}


def count_right(reviews: pl.DataFrame, without: Sequence[str]) -> int:
    scores = lexadapt.score(reviews.select("text"), without=without, lang="en")
    return count_agreeing(scores["sentiment"], reviews["label"])


def count_peer_right(reviews: pl.DataFrame, peer: peers.Score, threshold: float) -> int:
    is_positive = pl.Series(peer(reviews["text"].to_list())) > threshold
    return count_agreeing(is_positive, reviews["label"] == "pos")


def with_total(counts: list[int]) -> list[int]:
    return [*counts[:3], sum(counts[:3]), *counts[3:]]


def main(corpora: Path) -> None:
    """Print the accuracy with each feature switched off, and VADER's and TextBlob's."""
    frames = [read_corpus(corpora, f"{name}-test") for name in CORPORA]
    right = {
        name: with_total([count_right(frame, ["extensions", *without]) for frame in frames])
        for name, (without, _) in ABLATIONS.items()
    }
    right["With extensions"] = with_total([count_right(frame, []) for frame in frames])
    # TextBlob leans positive, and does far better with its threshold above 0.
    for name, peer, threshold in (("VADER", peers.vader, 0.0), ("TextBlob", peers.textblob, 0.1)):
        right[name] = with_total(
            [count_peer_right(frame, peer(frame), threshold) for frame in frames]
        )

    sizes, rows = with_total([len(frame) for frame in frames]), []
    for name, counts in right.items():
        paper = ABLATIONS[name][1] if name in ABLATIONS else ""
        rows.append([name, *accuracy_cells(counts, right["All features"], sizes, paper, 1)])
    print("Table 1. Percent correct, with the paper's figure in brackets.")
    show_table(["", *CORPORA[:3], "total", *CORPORA[3:]], rows)
    print("* differs from all features at p < 0.05 (chi-square).")


if __name__ == "__main__":
    typer.run(main)
