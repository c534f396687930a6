import gc
import os
import subprocess
import sys

import pytest
from hypothesis import settings

# As the command line does. Searches for cycles and idle BLAS threads would take much of the time.
gc.set_threshold(200_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cli():
    """Run the real command in a process of its own."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "lexadapt", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, **options)

    return run
