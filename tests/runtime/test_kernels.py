import os
import subprocess
import sys

import pytest

LOOPS = """
from flags import STEP, doubled
from lexadapt.runtime.kernels import kernel

@kernel
def stepped(value):
    return doubled(value) + STEP

print(stepped(10))
"""
FLAGS = """
from lexadapt.runtime.kernels import kernel

STEP = {}

@kernel
def doubled(value):
    return {} * value
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "loops.py").write_text(LOOPS)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def run(step, factor):
        (tmp_path / "flags.py").write_text(FLAGS.format(step, factor))
        command = [sys.executable, "-B", tmp_path / "loops.py"]
        return int(subprocess.check_output(command, env=environment))

    return run


def test_a_change_in_another_file_is_compiled_in(run):
    assert [run(1, 2), run(5, 2), run(5, 3)] == [21, 25, 35]


def test_a_run_with_nowhere_to_cache_says_what_to_set(run, tmp_path):
    run(1, 2)
    (tmp_path / "__pycache__").touch()  # A file stops even root from making the folder.
    nowhere = {name: str(tmp_path / "loops.py") for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}
    command = [sys.executable, "-B", tmp_path / "loops.py"]
    done = subprocess.run(command, env=os.environ | nowhere, capture_output=True, text=True)
    assert (done.stdout, done.stderr.count("Set NUMBA_CACHE_DIR")) == ("21\n", 1)


@pytest.mark.parametrize(("suffix", "kept"), [("nbi", 0), ("nbc", 100)])
def test_a_damaged_cache_file_is_replaced(run, tmp_path, suffix, kept):
    run(1, 2)
    [cached] = tmp_path.rglob(f"*.{suffix}")
    cached.write_bytes(cached.read_bytes()[:kept])
    assert run(1, 2) == 21
    assert cached.stat().st_size > kept
