"""An output must not be one of the inputs."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from lexadapt.io.files.finding import InputFile, expand
from lexadapt.io.files.storage import S3, as_location
from lexadapt.runtime.errors import InputError

Inputs = Sequence[str | Path | InputFile]


def refuse_overwriting(inputs: Inputs, target: str | Path) -> None:
    """Raise `InputError` if `target` is one of the files that `inputs` stand for."""
    if str(target) != "-" and _is_among(inputs, str(target)):
        raise InputError(f"{target} is also an input. Write the output somewhere else.")


def files_on_disk(inputs: Inputs) -> Iterator[InputFile]:
    """The ordinary local files among the inputs. Pipes stay unread."""
    for given in inputs:
        name = given.location if isinstance(given, InputFile) else as_location(given)
        if not (name == "-" or name.startswith(S3) or _is_pipe(name)):
            with suppress(OSError, ValueError):
                yield from expand(name)[0]


def _is_among(inputs: Inputs, target: str) -> bool:
    """Whether `target` is an existing file among the inputs, by any name."""
    names = [each.location if isinstance(each, InputFile) else as_location(each) for each in inputs]
    if (target := as_location(target)).startswith(S3):
        for name in names:
            with suppress(OSError, ValueError):  # What cannot be found cannot be overwritten.
                if name.startswith(S3) and target in (each.location for each in expand(name)[0]):
                    return True
        return False
    if not (path := Path(target).expanduser()).is_file():
        return False
    with suppress(OSError, ValueError):
        is_piped = any(name == "-" or _is_pipe(name) for name in names)
        if is_piped and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno())):
            return True
    return any(path.samefile(file.location) for file in files_on_disk(inputs))


def _is_pipe(name: str) -> bool:
    with suppress(OSError, ValueError):
        return Path(name).is_fifo() or Path(name).is_char_device()
    return False
