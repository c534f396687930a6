"""A text that is typed as an argument, or piped in."""

import sys


def text_of(argument: str) -> str:
    if argument != "-":
        return argument
    from lexadapt.io.formats.decoding import decode

    return decode(sys.stdin.buffer.read(), "Standard input")
