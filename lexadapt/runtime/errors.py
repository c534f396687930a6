"""The two failures that users are told about without a traceback."""


class LexadaptError(Exception):
    """The work could not be done. The command exits with 1."""


class InputError(LexadaptError, ValueError):
    """The input or the usage is at fault. The command exits with 2."""
