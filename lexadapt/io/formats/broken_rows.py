"""A few broken rows are reported, and a file with many is refused."""

import logging

from lexadapt.runtime.errors import InputError

log = logging.getLogger(__name__)

_SHOWN_ROWS = 5


class BrokenRows:
    """The rows of one file that could not be read as they stand."""

    def __init__(self, name: str):
        self._name = name
        self._first: list[str] = []
        self._last_line = self._count = self._lost = 0

    def add(self, line: int, fault: str, lost: bool = True) -> None:
        """Note a row. A `lost` one keeps its place in the output, but has no text."""
        if line <= self._last_line:  # Noted on an earlier pass.
            return
        self._last_line = line
        self._count += 1
        self._lost += lost
        if self._count <= _SHOWN_ROWS:
            self._first.append(f"{self._name}, line {line}: {fault}")
        if self._lost > max(_SHOWN_ROWS, line / 10):
            raise InputError(f"{self._first[0]}. {self._lost} rows up to line {line} are broken.")

    def report(self) -> None:
        for message in self._first:
            log.warning("%s", message)
        if self._count > _SHOWN_ROWS:
            log.warning("%s: %d more broken rows", self._name, self._count - _SHOWN_ROWS)
