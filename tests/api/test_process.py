"""lexadapt is a guest in its user's process."""

import logging
import subprocess
import sys

import polars as pl
import pytest

import lexadapt

SETTINGS = """
import csv, gc, logging, sys
import polars as pl

def settings():
    log = logging.getLogger("lexadapt")
    return csv.field_size_limit(), gc.get_threshold(), sys.getswitchinterval(), log.level

before = settings()
import lexadapt
from lexadapt.runtime import memory
memory.reuse_memory = None
for name in lexadapt.__all__:
    getattr(lexadapt, name)
lexadapt.score(sys.argv[1])
assert settings() == before
"""


def test_importing_and_scoring_change_no_setting_of_the_process(tmp_path):
    (tmp_path / "reviews.csv").write_text("id,text\n1,A good room\n")
    assert subprocess.call([sys.executable, "-c", SETTINGS, tmp_path / "reviews.csv"]) == 0


@pytest.mark.parametrize(("level", "has_bar"), [(logging.INFO, True), (logging.WARNING, False)])
def test_the_progress_bar_follows_the_log_level(caplog, capsys, monkeypatch, level, has_bar):
    from tqdm import tqdm

    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr("tqdm.tqdm", lambda **options: tqdm(**options | {"delay": 0}))
    caplog.set_level(level, "lexadapt")
    lexadapt.score(pl.Series(["A good room"]))
    assert ("reviews/s" in capsys.readouterr().err) == has_bar
