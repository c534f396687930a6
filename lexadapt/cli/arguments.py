"""Arguments that are checked or read before any work is done."""

import sys
from collections.abc import Iterable
from pathlib import Path

from lexadapt.runtime.errors import InputError


def check_lexicon_name(output: str) -> None:
    if Path(output).suffix.lower() not in (".parquet", ".pq") or Path(output).is_dir():
        raise InputError(
            f"A lexicon is a .parquet file, so not {output}. `lexicon export` writes the others."
        )


def protect(
    *outputs: str | None, inputs: Iterable[str] = (), named: Iterable[str | None] = ()
) -> None:
    """No output may be among the `inputs`, nor a file that an option such as --lexicon `named`."""
    from lexadapt.io.output.tables import refuse_overwriting

    # A built-in name such as `hotels` is not the folder of that name.
    files = [name for name in named if name and not Path(name).is_dir()]
    for output in filter(None, outputs):
        refuse_overwriting([*inputs, *files], output)


def text_of(argument: str) -> str:
    """A text that is typed as an argument, or piped in."""
    if argument != "-":
        return argument
    from lexadapt.io.formats.decoding import decode

    return decode(sys.stdin.buffer.read(), "Standard input")
