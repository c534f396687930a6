"""The two failures that users are told about without a traceback."""

import sys


class LexadaptError(Exception):
    """The work could not be done. The command exits with 1."""


class InputError(LexadaptError, ValueError):
    """The input or the usage is at fault. The command exits with 2."""


def report_failure(error: LexadaptError | OSError) -> int:
    """Tell the user, and give the exit code."""
    print(f"Error: {error}", file=sys.stderr)
    return 2 if isinstance(error, InputError) else 1
