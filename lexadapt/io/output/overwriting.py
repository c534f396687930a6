"""An output must not be one of the inputs."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from lexadapt.io.files.finding import InputFile, expand
from lexadapt.io.files.storage import S3, as_location
from lexadapt.runtime.errors import InputError

Inputs = Sequence[str | Path]


def refuse_overwriting(inputs: Inputs, target: str | Path) -> None:
    """Raise `InputError` if `target` is one of the files that `inputs` stand for."""
    if str(target) != "-" and _is_among(inputs, str(target)):
        raise InputError(f"{target} is also an input. Write the output somewhere else.")


def stored_files(inputs: Inputs) -> Iterator[InputFile]:
    """The files among the inputs that can be found. Pipes stay unread."""
    for given in inputs:
        if not is_pipe(given):
            with suppress(OSError, ValueError):
                yield from expand(str(given))[0]


def is_pipe(given: str | Path) -> bool:
    with suppress(OSError, ValueError):
        return given == "-" or Path(given).is_fifo() or Path(given).is_char_device()
    return False


def _is_among(inputs: Inputs, target: str) -> bool:
    """Whether `target` is an existing file among the inputs, by any name."""
    is_remote = as_location(target).startswith(S3)
    near = [each for each in inputs if as_location(str(each)).startswith(S3) == is_remote]
    locations = (file.location for file in stored_files(near))
    if is_remote:
        return as_location(target) in locations
    if not (path := Path(target).expanduser()).is_file():
        return False
    with suppress(OSError, ValueError):
        if any(map(is_pipe, inputs)) and os.path.samestat(
            path.stat(), os.fstat(sys.stdin.fileno())
        ):
            return True
    return any(path.samefile(each) for each in locations)
