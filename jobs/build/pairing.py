"""Fit the constants that pair opinions with targets, and print them for `data/aspects/`.

    python -m jobs.build.pairing GOLD

The costs are fitted on en-mams alone, whose licence (Apache-2.0) allows that. The few thresholds
are then tuned on all the train files.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit

from jobs.benchmarks.aspects import MAIN, overlapping, read_gold, table_of
from lexadapt.mentions.constants import costs_of, read_constants
from lexadapt.mentions.pairing import Verdicts
from lexadapt.mentions.rows import Reading
from lexadapt.mentions.sets import load_aspects
from lexadapt.mentions.verdicts import Thresholds
from lexadapt.mentions.words import Trait
from lexadapt.scoring.phrases import NONE
from lexadapt.scoring.plan import plan_scoring
from lexadapt.text.offsets import token_spans
from lexadapt.text.tagging.texts import tag_texts

_OPEN = "en-mams"
_SIGNS = {"pos": 1, "neutral": 0, "neg": -1}
# Only en-mams has many neutral targets, so with the targets given it counts for more.
_OPEN_WEIGHT = 1.6
# Where a fit starts, and is drawn back to.
_CROSSING = {"but": 2.5, "pause": 1.5, "comma": 1.0}
_USUAL_CROSSING, _PULL = 0.3, 1e-3
# No corpus says how much these matter: a complaint must be seen, and a plain opinion must count.
_FIXED = ("enough", "complaint")

Sections = dict[str, dict[str, Any]]


class Task:
    """One train file, with its targets given or to be found."""

    def __init__(self, gold: Path, name: str, is_found: bool) -> None:
        sentences, wanted = read_gold(gold / f"{name}-train.parquet")
        aspects = load_aspects(None if is_found else table_of(wanted))
        scoring, texts = plan_scoring(lang=name[:2]), sentences["text"]
        (tokens,) = tag_texts(texts, scoring.tagging)
        self.reading = Reading.of(tokens, scoring.calculator(tokens.language), aspects)
        targets = self.reading.targets
        places = {
            "id": np.searchsorted(tokens.stream.offsets, targets.start, "right") - 1,
            "start": token_spans(tokens, targets.start, texts)[0],
            "end": token_spans(tokens, targets.end - 1, texts)[1],
        }
        self.may_count = targets.traits & Trait.VAGUE == 0 if is_found else targets.term != NONE
        wanted = wanted.filter((pl.col("polarity") != "neutral") | (not is_found))
        pairs = overlapping(wanted, pl.DataFrame(places).with_columns(may_count=self.may_count))
        pairs = pairs.filter("may_count").unique("gold", keep="first")
        self.target = pairs["mention"].to_numpy()
        self.sign = pairs["polarity"].replace_strict(_SIGNS).to_numpy()
        self.size, self.is_found = len(wanted), is_found
        self.weight = _OPEN_WEIGHT if name == _OPEN and not is_found else 1.0

    def gain(self, verdicts: Verdicts, thresholds: Thresholds) -> float:
        """A smooth stand-in for the share right, or for F1."""
        reading = self.reading
        needed = thresholds.needed(reading.targets, reading.tokens.stream.sentences, self.is_found)
        evidence = verdicts.praise + verdicts.blame
        judged = evidence**2 / (evidence**2 + needed**2) * self.may_count
        lean = (verdicts.praise - verdicts.blame)[self.target] / (evidence[self.target] + 1e-12)
        found = judged[self.target]
        right = np.where(self.sign == 0, 1 - found, found * expit(6 * lean * self.sign)).sum()
        return float(2 * right / (self.size + judged.sum()) if self.is_found else right / self.size)


def fit_costs(tasks: list[Task], thresholds: Sections) -> Sections:
    names = [(section, name) for section, rows in read_constants("costs").items() for name in rows]
    start = [_CROSSING.get(name, _USUAL_CROSSING) * (part == "crossing") for part, name in names]
    bounds = [(0 if part == "crossing" else None, None) for part, _ in names for _ in range(2)]
    needed = Thresholds.of(thresholds)

    def sections(values: np.ndarray) -> Sections:
        return _nest(names, values.reshape(-1, 2).tolist())

    def gain(values: np.ndarray) -> float:
        costs = costs_of(sections(values))
        return sum(task.gain(task.reading.pair(costs), needed) for task in tasks)

    return sections(_maximise(gain, np.repeat(start, 2), _PULL, bounds).round(1) + 0.0)


def tune_thresholds(tasks: list[Task], costs: Sections, start: Sections) -> Sections:
    verdicts = [task.reading.pair(costs_of(costs)) for task in tasks]
    names = [(section, name) for section, rows in start.items() for name in rows]
    given = np.array([start[section][name] for section, name in names])
    is_free = np.array([name not in _FIXED for _, name in names])

    def gain(logs: np.ndarray) -> float:
        needed = Thresholds.of(_nest(names, (given * np.exp(logs * is_free)).tolist()))
        return sum(t.weight * t.gain(each, needed) for t, each in zip(tasks, verdicts, strict=True))

    tuned = given * np.exp(_maximise(gain, np.zeros(len(names)), 5 * _PULL))
    return _nest(names, [float(f"{value:.1g}") for value in tuned])


def _maximise(
    gain: Callable[[np.ndarray], float], start: np.ndarray, pull: float, bounds: Any = None
) -> np.ndarray:
    def loss(values: np.ndarray) -> float:
        return pull * float(((values - start) ** 2).sum()) - gain(values)

    options = {"maxiter": 20, "eps": 1e-4}
    return np.array(minimize(loss, start, method="L-BFGS-B", bounds=bounds, options=options).x)


def _nest(names: list[tuple[str, str]], values: list[Any]) -> Sections:
    sections: Sections = {}
    for (section, name), value in zip(names, values, strict=True):
        sections.setdefault(section, {})[name] = value
    return sections


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    gold, thresholds = parser.parse_args().gold, read_constants("thresholds")
    tasks = {name: [Task(gold, name, is_found) for is_found in (False, True)] for name in MAIN}
    costs = fit_costs(tasks[_OPEN], thresholds)
    thresholds = tune_thresholds(
        [task for pair in tasks.values() for task in pair], costs, thresholds
    )
    for section, rows in (costs | thresholds).items():
        print(f"[{section}]", *(f"{name} = {value}" for name, value in rows.items()), "", sep="\n")


if __name__ == "__main__":
    main()
