"""Questions about a store's dumps that the manifest alone can answer."""

import re
from collections.abc import Iterable
from datetime import date
from itertools import count, groupby, takewhile
from pathlib import Path

from lexadapt.io import source_name
from lexadapt.io.meanings.dates import find_order, parse_date
from lexadapt.runtime.errors import InputError
from lexadapt.store.ingest.inputs import Input, natural_order
from lexadapt.store.manifest import Manifest
from lexadapt.store.records import Dump

_SERIAL = re.compile(r"\d+|(?<![a-z])[a-z](?![a-z])")
_YEAR_LAST = re.compile(
    r"(?<!\d)(?!20\d\d[01]\d[0-3]\d)(\d\d)(\d\d)(20\d\d)|(?<!\d)(\d\d?)[-_.](\d\d?)[-_.](\d{4})(?!\d)"
)


def needs_a_look(manifest: Manifest, inputs: Iterable[Input], source: str | None) -> list[Input]:
    """The inputs that are new, were touched, or were read in another way than they would be now."""
    settled = {each.id for each in manifest.dumps if not is_stale(manifest, each, source)}
    return [
        each
        for each in inputs
        if not (seen := manifest.locations.get(each.location))
        or seen.stamp != each.stamp()
        or seen.dump not in settled
    ]


def is_stale(manifest: Manifest, dump: Dump, source: str | None) -> bool:
    has_other_flags = dump.is_outdated or dump.reading != manifest.reading_of(dump.named)
    return source not in (None, dump.named) or (has_other_flags and dump.status != "dropped")


def source_by_path(manifest: Manifest, given: Input | Dump) -> str:
    """That of the dump of the same series with the nearest path, or else a new one."""
    if series := [each for each in manifest.dumps if each.series == given.series]:
        return max(series, key=lambda each: (_count_same_numbers(each, given), each.run)).named
    words = source_name(Path(given.name).name).split() or given.series.split()[-1:]
    name = "-".join(words) or "reviews"
    taken = {each.source for each in manifest.dumps} | {each.named for each in manifest.dumps}
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(each for each in names if each not in taken)


def _count_same_numbers(*dumps: Input | Dump) -> int:
    numbers = zip(*(re.findall(r"\d+", each.location) for each in dumps), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], numbers)))


def oldest_first(dumps: Iterable[Dump]) -> list[Dump]:
    """Dumps whose names differ only in numbers follow those; others follow their files' times."""

    def pattern(dump: Dump) -> str:
        return _SERIAL.sub("#", dump.location.lower())

    times = {}
    for _, series in groupby(sorted(dumps, key=pattern), pattern):
        latest = 0
        for place, dump in enumerate(_by_name(list(series))):
            latest = max(latest, dump.modified)
            times[latest, pattern(dump), place] = dump
    return [times[key] for key in sorted(times)]


def _by_name(series: list[Dump]) -> list[Dump]:
    """31012026 comes before 01022026. Where the day or the month could be first, times decide."""
    found = {dump.id: _YEAR_LAST.search(dump.location) for dump in series}
    days = {name: "/".join(filter(None, match.groups())) for name, match in found.items() if match}
    order = find_order(days.values())

    def key(dump: Dump) -> tuple[date, list[str], int, int]:
        if dump.id not in days:
            return date.min, natural_order(dump.location), dump.modified, dump.run
        day = order in ("dmy", "mdy") and parse_date(days[dump.id], order)
        return day or date.min, [], dump.modified, dump.run

    return sorted(series, key=key)


def find_dump(manifest: Manifest, name: str) -> Dump:
    """The one dump that has this id, path or file name."""
    path = str(Path(name).expanduser().absolute())
    here = seen.dump if (seen := manifest.locations.get(path)) else None
    found = [
        dump
        for dump in manifest.dumps
        if dump.id in (name, here)
        or name == Path(dump.location).name
        or dump.location in (name, path)
    ]
    if not found:
        raise InputError(f"The store has no dump {name}. The view `dumps` lists them.")
    if len(found) > 1:
        choices = ", ".join(f"{dump.id} (run {dump.run})" for dump in found[-10:])
        raise InputError(f"{len(found)} dumps were called {name}. Name one by its id: {choices}.")
    return found[0]
