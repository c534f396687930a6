"""The inputs of the speed benchmark, each built once."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jobs.benchmarks.measuring import Cost, measure


@dataclass(frozen=True)
class Inputs:
    corpora: Path
    make_archive: Path
    work: Path
    rows: int
    main_corpus: str

    def corpus(self, name: str) -> Path:
        return self.corpora / f"{name}.parquet"

    def build(self, name: str, write: Callable[[Path], object]) -> Path:
        path = self.work / name
        if not path.exists():
            draft = self.work / f"draft-{name}"
            write(draft)
            draft.rename(path)
        return path

    def archive(self, rows: int, corpus: str | None = None) -> Path:
        corpus = corpus or self.main_corpus
        command = [sys.executable, str(self.make_archive), str(self.corpus(corpus))]
        return self.build(
            f"{corpus}-{rows}", lambda path: subprocess.check_call([*command, path, str(rows)])
        )

    def fitted(self) -> Path:
        path = self.work / f"fitted-{self.main_corpus}.parquet"
        measure("adapt", self.corpus(self.main_corpus), "-o", path)
        return path

    def score(self, source: Path, *options: object, **how: Any) -> Cost:
        return measure("score", source, "-o", self.work / "scores.parquet", *options, **how)
