"""Short model-labelled cases, a file for each language, scored with `general`."""

from pathlib import Path

import pytest

from jobs.benchmarks.cases import failures, read_cases

FILES = sorted(Path(__file__).with_name("behaviour").glob("*.jsonl"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_behaviour(path):
    cases = read_cases(path)
    assert {case["lang"] for case in cases} == {path.stem}
    assert failures(cases) == []


def test_a_wrong_case_fails():
    wrong = [
        {"lang": "en", "text": "It is good.", "sign": "neg"},
        {"lang": "en", "text": "It is good.", "sign": "none"},
        {"lang": "en", "text": "It is good.", "above": "It is good."},
        {"lang": "en", "text": "It is good.", "same": "It is bad."},
    ]
    assert failures(wrong) == wrong
