"""Questions about a store's dumps that the manifest alone can answer."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path

from lexadapt.io import Conventions
from lexadapt.runtime.errors import InputError
from lexadapt.store.ingest.inputs import Input, natural_order
from lexadapt.store.manifest import Manifest
from lexadapt.store.records import Dump

_SERIAL = re.compile(r"\d+|(?<![a-z])[a-z](?![a-z])")
_YEAR_LAST = re.compile(r"(?<!\d)\d\d?[-_.]\d\d?[-_.]\d{4}(?!\d)")


def needs_a_look(manifest: Manifest, inputs: Iterable[Input], source: str | None) -> list[Input]:
    """The inputs that are new, were touched, or were read in another way than they would be now."""
    settled = {dump.id for dump in manifest.dumps if source in (None, dump.source)}
    settled -= stale_dumps(manifest)
    return [
        each
        for each in inputs
        if not (seen := manifest.locations.get(each.location))
        or seen.stamp != each.stamp()
        or seen.dump not in settled
    ]


def stale_dumps(manifest: Manifest) -> set[str]:
    """Those whose flags have changed, or whose source has since shown how to read them."""
    sources = {dump.source for dump in manifest.dumps}
    readings = {source: manifest.reading_of(source) for source in sources}
    known = {source: known_conventions(manifest, source) for source in sources}
    return {
        dump.id
        for dump in manifest.dumps
        if dump.status != "dropped"
        and (
            dump.is_outdated
            or dump.reading != readings[dump.source]
            or (dump.is_scale_doubtful and known[dump.source].scale not in (None, dump.scale))
            or (dump.has_unordered_dates and known[dump.source].date_order)
        )
    }


def known_conventions(manifest: Manifest, source: str | None) -> Conventions:
    """The rating scale and date order that a source's dumps have last shown."""
    own = [each for each in manifest.dumps if each.source == source and each.status == "accepted"]
    scales = [each.scale for each in own if each.scale and not each.is_scale_doubtful]
    orders = [each.date_order for each in own if each.date_order]
    return Conventions(scales[-1] if scales else None, orders[-1] if orders else None)


def sources_by_name(manifest: Manifest, dump: Dump, layout: Sequence[str] = ()) -> list[str]:
    """The sources with dumps of the same series and columns, the likeliest first."""

    def count_same_numbers(other: Dump) -> int:
        numbers = zip(*(re.findall(r"\d+", each.location) for each in (dump, other)), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], numbers)))

    def agrees(other: Dump) -> bool:
        has_columns = set(layout) <= set(other.layout) or set(layout) >= set(other.layout)
        return has_columns and not set(dump.series).isdisjoint(other.series)

    series = sorted(filter(agrees, manifest.dumps), key=count_same_numbers)
    return list(dict.fromkeys(each.source for each in reversed(series)))


def oldest_first(dumps: Iterable[Dump]) -> list[Dump]:
    """Dumps whose names differ only in numbers follow those; others follow their files' times."""
    ordered = sorted(
        dumps, key=lambda dump: (natural_order(dump.location), dump.modified, dump.run)
    )
    latest: dict[str, int] = {}
    times = {}
    for dump in ordered:
        name = dump.location.lower()
        pattern = name if _YEAR_LAST.search(name) else _SERIAL.sub("#", name)
        times[dump.id] = latest[pattern] = max(latest.get(pattern, 0), dump.modified)
    return sorted(ordered, key=lambda dump: times[dump.id])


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
