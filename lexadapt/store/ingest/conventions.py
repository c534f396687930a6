"""The rating scale and the date order belong to a source, and all of its dumps have a say.

They are applied to the stored cells, so a later dump can settle them for one that is long gone.
"""

import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

import polars as pl

from lexadapt.io import Conventions
from lexadapt.io.meanings.ratings import STARS, Scale, find_scale, parse_scale
from lexadapt.io.shards import read_dates, read_ratings
from lexadapt.runtime.errors import InputError
from lexadapt.store.manifest import Manifest
from lexadapt.store.records import Dump, Shown

log = logging.getLogger(__name__)

_MAX_CELLS = 120
_Praise = Callable[[Dump], bool | None]


def expected_of(manifest: Manifest, source: str) -> Conventions:
    """A first guess for a new dump. Flags that were given for another source are one too."""
    own = [each for each in manifest.dumps if each.named == source]
    scale = next((each.scale for each in reversed(own) if each.scale), manifest.settings.scale)
    orders = (each.date_order for each in reversed(own) if each.date_order)
    return Conventions(scale, next(orders, manifest.settings.date_order))


def settle_conventions(manifest: Manifest, is_praised: _Praise) -> None:
    """Give each dump its scale and date order. One that has another's is of another source."""
    for source in {each.named for each in manifest.dumps}:
        own = [each for each in manifest.dumps if each.named == source]
        flags = manifest.reading_of(source)
        orders = {each.shown.date_order if each.shown else each.date_order for each in own} - {None}
        usual_order = orders.pop() if len(orders) == 1 else None
        readings = _scales(own, manifest.settings.scale, is_praised)
        for dump in own:
            if dump.shown:
                before, dump.scale = dump.scale, flags.scale or readings[dump.id]
                if before and dump.scale and before != dump.scale:
                    log.info("%s: its source shows that the scale is %s.", dump.name, dump.scale)
                dump.date_order = flags.date_order or dump.shown.date_order or usual_order
                dump.date_order = dump.date_order or manifest.settings.date_order
        kinds = list(dict.fromkeys(each.scale for each in own if each.scale))
        for dump in own:
            place = kinds.index(dump.scale) if dump.scale else 0
            dump.source = f"{source}-{place + 1}" if place else source


def interpret(dump: Dump, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows with the `rating`, `label` and `date` that their cells mean."""
    if not dump.shown:
        return rows
    scale = parse_scale(dump.scale) if dump.scale else None
    if scale and not dump.reading.scale:  # Out of 10, a 0 may be a rating or stand for none.
        scale = _as_used(dump.shown, scale) or scale
    cells, scales = [rows["rating_cell"]], [scale]
    if (labels := rows["label_cell"]).count():
        cells.append(labels)
        scales.append(find_scale("label", Counter(count_cells(labels)), None, is_label=True))
    rating, label = read_ratings(cells, scales)
    date = read_dates(rows["date_cell"], dump.date_order)
    return rows.with_columns(rating=rating, label=label, date=date)


def count_cells(cells: pl.Series) -> dict[str, int]:
    return dict(cells.drop_nulls().value_counts(sort=True).head(_MAX_CELLS).rows())


def _scales(dumps: list[Dump], guess: str | None, is_praised: _Praise) -> dict[str, str | None]:
    """Each dump is read on the scale that most of them fit, if it does, and else on its own.

    Of two such scales the wider stands: low scores out of 10 look like stars, but not the reverse.
    """
    own = {each.id: each.shown.scale if each.shown else each.scale for each in dumps}
    if len(shown := {each for each in [*own.values(), guess] if each}) < 2:
        return own

    def fits(dump: Dump, scale: str) -> bool:
        if own[dump.id] == scale or not dump.shown:
            return own[dump.id] == scale
        if own[dump.id] == "0-1":  # On a quiet night of lowest ratings, 0 stands for none.
            return not dump.shown.is_label
        if own[dump.id] == str(STARS) and parse_scale(scale).high == 10:
            if dump.shown.is_praised is None:
                dump.shown.is_praised = is_praised(dump)
            if dump.shown.is_praised is not None:
                return not dump.shown.is_praised  # 4 of 10 is no praise.
        return _as_used(dump.shown, parse_scale(scale)) is not None

    fitting = {scale: {each.id for each in dumps if fits(each, scale)} for scale in shown}
    best = sorted(shown, key=lambda scale: (len(fitting[scale]), parse_scale(scale).high))[::-1]
    return {name: next((each for each in best if name in fitting[each]), None) for name in own}


def _as_used(shown: Shown, scale: Scale) -> Scale | None:
    """None if the ratings do not fit the scale."""
    with suppress(InputError):
        found = find_scale(shown.rating_header or "", Counter(shown.ratings), scale, shown.is_label)
        return found if found and found.high == scale.high else None
    return None
