"""Behaviour cases: a `text` has this `sign`, scores `above` another text, or scores the `same`."""

import json
from pathlib import Path

import polars as pl

import lexadapt
from lexadapt.lexicon.file import LexiconLike

Case = dict[str, str]


def read_cases(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]


def failures(cases: list[Case], lexicon: LexiconLike = "general") -> list[Case]:
    failed = []
    for language in dict.fromkeys(case["lang"] for case in cases):
        own = [case for case in cases if case["lang"] == language]
        texts = [case["text"] for case in own]
        others = [case.get("above", case.get("same", "")) for case in own]
        scored = lexadapt.score(pl.Series(texts + others), lexicon, lang=language)
        scores, sentiments = scored["score"], scored["sentiment"].fill_null("none")
        for index, case in enumerate(own):
            score, other = scores[index], scores[len(own) + index]
            if "sign" in case:
                is_right = sentiments[index] == case["sign"]
            else:
                is_right = score > other if "above" in case else score == other
            if not is_right:
                failed.append(case)
    return failed
