"""Wall time and peak memory of a whole `lexadapt` process, for the benchmarks."""

import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

# A child inherits its parent's peak memory, so a small process stands between the two.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def measure(*arguments: object, prefix: Sequence[str] = (), repeats: int = 1) -> Cost:
    """The quickest of `repeats` runs of a command, with `prefix` such as `taskset` before it."""
    command = [*prefix, sys.executable, "-m", "lexadapt", *map(str, arguments)]
    costs = []
    for _ in range(repeats):
        done = subprocess.run(
            [sys.executable, "-c", _LAUNCHER, *command], capture_output=True, text=True
        )
        if done.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
        seconds, kibibytes = map(float, done.stdout.split())
        costs.append(Cost(seconds, kibibytes / 1024))
    return min(costs)
