"""Fit the constants that pair opinions with targets, and print them for `data/aspects/`.

    python -m jobs.build.pairing GOLD

The costs are fitted on en-mams alone, whose licence (Apache-2.0) allows that. The few thresholds
are then tuned on all the train files.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import typer

from jobs.benchmarks.aspects import MAIN, overlapping, read_gold, table_of
from lexadapt.mentions.extraction import Extraction
from lexadapt.mentions.pairing import (
    Sections,
    costs_of,
    judge,
    pair,
    read_constants,
    thresholds_of,
)
from lexadapt.mentions.sets import load_aspects
from lexadapt.scoring.phrases import NONE
from lexadapt.scoring.plan import plan_scoring
from lexadapt.text.offsets import token_spans
from lexadapt.text.tagging.texts import tag_texts

_OPEN = "en-mams"
_SIGNS = {"pos": 1, "neutral": 0, "neg": -1}
# Where a fit starts, and is drawn back to.
_CROSSING = {"but": 2.4, "pause": 1.6, "comma": 1.0, "and": 0.6, "list": 0.1, "series": 0.0}
_USUAL_CROSSING, _COST_STEP, _PULL = 0.4, 0.2, 1e-4
# These say what users expect, whatever a corpus rewards: the items of a list share an opinion,
# a plain opinion or complaint counts in any domain, and a faint one finds nothing.
_FIXED = (
    "list",
    "series",
    "found",
    "least_found",
    "out_of_reach",
    "complaint",
    "plain",
    "apart",
    "heading",
    "listed",
    "most_listed",
)


class Task:
    """One train file, with its targets given or to be found."""

    def __init__(self, gold: Path, name: str, is_found: bool) -> None:
        sentences, wanted = read_gold(gold / f"{name}-train.parquet")
        aspects = load_aspects(None if is_found else table_of(wanted))
        scoring, texts = plan_scoring(lang=name[:2]), sentences["text"]
        (tokens,) = tag_texts(texts, scoring.tagging)
        self.found = Extraction(tokens, texts, scoring.calculator(tokens.language), aspects)
        targets = self.found.targets
        places = {
            "id": np.searchsorted(tokens.stream.offsets, targets["start"], "right") - 1,
            "start": token_spans(tokens, targets["start"], texts)[0],
            "end": token_spans(tokens, targets["end"] - 1, texts)[1],
        }
        may_count = (targets["term"] != NONE) | is_found
        wanted = wanted.filter((pl.col("polarity") != "neutral") | (not is_found))
        pairs = overlapping(wanted, pl.DataFrame(places).with_columns(may_count=may_count))
        pairs = pairs.filter("may_count")
        pairs = pairs if is_found else pairs.unique("gold", keep="first")
        self.gold, self.target = pairs["gold"].to_numpy(), pairs["mention"].to_numpy()
        self.sign = pairs["polarity"].replace_strict(_SIGNS).to_numpy()
        self.size, self.is_found = len(wanted), is_found

    def gain(self, sections: Sections) -> float:
        """The share right, or F1."""
        found, costs = self.found, costs_of(sections)
        verdicts = pair(found.opinions, found.targets, found.text, found.reader.senses, costs)
        signs = np.sign(judge(found.targets, verdicts, thresholds_of(sections), self.is_found))
        right = len(np.unique(self.gold[signs[self.target] == self.sign]))
        return right / ((self.size + np.count_nonzero(signs)) / 2 if self.is_found else self.size)


def fit_costs(tasks: list[Task], thresholds: Sections) -> Sections:
    given = read_constants("costs")
    names = [(section, name) for section, rows in given.items() for name in rows]
    start = [_CROSSING.get(name, _USUAL_CROSSING) * (part == "crossing") for part, name in names]
    start = [
        given[part][name][0] if name in _FIXED else at
        for (part, name), at in zip(names, start, strict=True)
    ]
    is_free = np.repeat([name not in _FIXED for _, name in names], 2)
    least = np.repeat([0 if part == "crossing" else -np.inf for part, _ in names], 2)

    def sections(steps: np.ndarray) -> Sections:
        values = np.maximum(np.repeat(start, 2) + _COST_STEP * steps, least).round(1) + 0.0
        return _nest(names, values.reshape(-1, 2).tolist())

    def gain(steps: np.ndarray) -> float:
        return sum(task.gain(sections(steps) | thresholds) for task in tasks)

    return sections(_climb(gain, is_free))


def tune_thresholds(tasks: list[Task], costs: Sections, start: Sections) -> Sections:
    names = [(section, name) for section, rows in start.items() for name in rows]
    given = np.array([start[section][name] for section, name in names])

    def sections(steps: np.ndarray) -> Sections:
        rounded = [float(f"{value:.1g}") for value in given * 2.0**steps]
        return _nest(names, np.where(steps == 0, given, rounded).tolist())

    def gain(steps: np.ndarray) -> float:
        return sum(task.gain(costs | sections(steps)) for task in tasks)

    return sections(_climb(gain, np.array([name not in _FIXED for _, name in names])))


def _climb(gain: Callable[[np.ndarray], float], is_free: np.ndarray) -> np.ndarray:
    """Whole steps from 0, one constant at a time. A longer way out must gain more."""
    steps, best, has_moved = np.zeros(len(is_free)), gain(np.zeros(len(is_free))), True
    while has_moved:
        has_moved = False
        for move in (*np.eye(len(steps))[is_free], *-np.eye(len(steps))[is_free]):
            if (found := gain(steps + move) - _PULL * ((steps + move) ** 2).sum()) > best:
                steps, best, has_moved = steps + move, found, True
    return steps


def _nest(names: list[tuple[str, str]], values: list[Any]) -> Sections:
    sections: Sections = {}
    for (section, name), value in zip(names, values, strict=True):
        sections.setdefault(section, {})[name] = value
    return sections


def main(gold: Path) -> None:
    thresholds = read_constants("thresholds")
    tasks = {name: [Task(gold, name, is_found) for is_found in (False, True)] for name in MAIN}
    costs = fit_costs(tasks[_OPEN], thresholds)
    thresholds = tune_thresholds(
        [task for both in tasks.values() for task in both], costs, thresholds
    )
    for section, rows in (costs | thresholds).items():
        print(f"[{section}]", *(f"{name} = {value}" for name, value in rows.items()), "", sep="\n")


if __name__ == "__main__":
    typer.run(main)
