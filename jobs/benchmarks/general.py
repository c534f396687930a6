"""`general` with no labels and no flags: python -m jobs.benchmarks.general CORPORA [CASES...]

CORPORA holds NAME-test.parquet files with `text` and `label`, where NAME starts with the language.
Each of CASES is a JSON Lines file of behaviour cases. They are also tried with each --lexicon.
"""

from pathlib import Path
from statistics import mean
from typing import Annotated

import polars as pl
import typer

import lexadapt
from jobs.benchmarks.cases import failures, read_cases
from jobs.benchmarks.corpora import ENGLISH_AND_SPANISH, OTHER_PACKS, count_agreeing
from lexadapt.cli.display import show_table
from lexadapt.languages.packs import pack_codes


def textblob_fr(texts: list[str]) -> list[float]:
    from textblob_fr import PatternAnalyzer

    analyzer = PatternAnalyzer()
    return [analyzer.analyze(text)[0] for text in texts]


def leia(texts: list[str]) -> list[float]:
    from LeIA import SentimentIntensityAnalyzer

    analyzer = SentimentIntensityAnalyzer()
    return [analyzer.polarity_scores(text)["compound"] for text in texts]


PEERS = {"fr": ("textblob-fr", textblob_fr), "pt": ("LeIA", leia)}


def peer_cell(language: str, reviews: pl.DataFrame) -> str:
    """The peer's accuracy at the best of a few thresholds, which favours it."""
    if language not in PEERS:
        return ""
    name, score = PEERS[language]
    scores = pl.Series(score(reviews["text"].to_list()), dtype=pl.Float64)
    is_positive = reviews["label"] == "pos"
    best = max(count_agreeing(scores > threshold, is_positive) for threshold in (0, 0.05, 0.1))
    return f"{100 * best / len(reviews):.1f} {name}"


def show_corpora(corpora: Path, split: str) -> None:
    rows, right = [], {}
    for path in sorted(corpora.glob(f"*-{split}.parquet")):
        name = path.name.removesuffix(f"-{split}.parquet")
        if (language := name.partition("-")[0]) in pack_codes():
            reviews = pl.read_parquet(path, columns=["text", "label"])
            sentiments = lexadapt.score(reviews["text"])["sentiment"]
            right[name] = 100 * count_agreeing(sentiments, reviews["label"]) / len(reviews)
            undecided = 100 * sentiments.null_count() / len(reviews)
            rows.append(
                [name, f"{right[name]:.1f}", f"{undecided:.1f}", peer_cell(language, reviews)]
            )
    groups = {"Mean, en and es": ENGLISH_AND_SPANISH, "Mean, fr, de, pt and it": OTHER_PACKS}
    for title, names in groups.items():
        if set(names) <= set(right):
            rows.append([title, f"{mean(map(right.__getitem__, names)):.1f}", "", ""])
    show_table(["", "% right", "% no verdict", "peer"], rows)


def show_cases(paths: list[Path], lexicons: list[str]) -> None:
    rows = []
    for path in paths:
        for lexicon in lexicons:
            cases = read_cases(path)
            if lexicon != "general":
                languages = lexadapt.load_lexicon(lexicon).languages
                cases = [case for case in cases if case["lang"] in languages]
            failed = failures(cases, lexicon)
            kinds = ", ".join(dict.fromkeys(case["kind"] for case in failed))
            right = f"{len(cases) - len(failed)} of {len(cases)}"
            rows.append([path.name, Path(lexicon).name, right, kinds])
    show_table(["cases", "lexicon", "right", "kinds that fail"], rows)


def main(
    corpora: Path,
    cases: Annotated[list[Path] | None, typer.Argument()] = None,
    lexicon: Annotated[list[str] | None, typer.Option(help="A fitted lexicon.")] = None,
    split: Annotated[str, typer.Option(help="train or test")] = "test",
) -> None:
    """Print the accuracy on each corpus, and the behaviour cases that hold."""
    show_corpora(corpora, split)
    if cases:
        show_cases(cases, ["general", *(lexicon or [])])


if __name__ == "__main__":
    typer.run(main)
