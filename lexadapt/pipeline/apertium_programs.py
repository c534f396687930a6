"""Find the programs of an installed Apertium language pair, and run them."""

import os
import shlex
import shutil
import subprocess
from itertools import groupby
from pathlib import Path

from lexadapt.io.meanings.words import long_code
from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.runtime.resources import DATA, read_list

Stage = list[str]  # A program and its arguments.

PACKAGES = {
    (row["source"], row["target"]): row["package"] for row in read_list(DATA / "apertium_pairs.tsv")
}


def pair_stages(source: str, target: str) -> list[Stage]:
    """The pair's pipeline, from the mode file that the `apertium` script would hand to a shell."""
    if not (mode := mode_file(source, target)):
        pair = _pair_names(source, target)[0]
        package = PACKAGES.get((source, target), f"apertium-{pair} (or the reverse pair)")
        fault = f"has no {pair} pair" if shutil.which("apertium") else "is not installed"
        raise InputError(
            f"Translation needs Apertium, which {fault}. "
            f"On Debian or Ubuntu: sudo apt-get install apertium {package}"
        )
    # "$1" is the generator's option (-n: leave unknown words unmarked) and "$2" the tagger's.
    words = shlex.split(_call(["apertium-wblank-mode", "-z", str(mode)], ""))
    words = ["-n" if word == "$1" else word for word in words if word != "$2"]
    return [list(stage) for is_pipe, stage in groupby(words, "|".__eq__) if not is_pipe]


def mode_file(source: str, target: str) -> Path | None:
    if not (program := shutil.which("apertium")):
        return None
    installed = Path(program).resolve().parents[1] / "share" / "apertium"
    folder = Path(os.environ.get("APERTIUM_DATADIR") or installed) / "modes"
    modes = (folder / f"{pair}.mode" for pair in _pair_names(source, target))
    return next(filter(Path.is_file, modes), None)


def _pair_names(source: str, target: str) -> list[str]:
    return [f"{long_code(source)}-{long_code(target)}", f"{source}-{target}"]


def run_stage(stage: Stage, streams: list[str]) -> list[str]:
    """One program's answer to each stream."""
    answers = _call(stage, "".join(f"{stream}\0" for stream in streams)).split("\0")
    if len(answers) < len(streams) or "".join(answers[len(streams) :]).strip():
        raise LexadaptError(f"Apertium's {stage[0]} did not give one answer for each text.")
    return answers[: len(streams)]


def _call(stage: Stage, text: str) -> str:
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    done = subprocess.run(stage, input=text.encode(), capture_output=True, env=environment)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip()[-300:]
        raise LexadaptError(f"Apertium's {stage[0]} failed with code {done.returncode}. {reason}")
    return done.stdout.decode(errors="replace")
