"""The unit of work: some rows of the input, and how to turn them into reviews."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import polars as pl

from lexadapt.io.cells import as_text, cast, without_brackets
from lexadapt.io.formats.table import Rows, blaming, load
from lexadapt.io.meanings.dates import day_cells, parse_date
from lexadapt.io.meanings.headers import role
from lexadapt.io.meanings.ratings import Scale, read_rating
from lexadapt.io.meanings.words import named_language, word_list
from lexadapt.io.options import MAX_REVIEW_BYTES
from lexadapt.io.plans import ReadPlan
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.resources import pack_roots

KEPT = "kept:"


@dataclass(frozen=True)
class Piece:
    """Consecutive rows that share a plan. `source` names the file that the first comes from."""

    source: str
    first_row: int
    plan: ReadPlan
    batches: list[Rows]


@dataclass(frozen=True)
class Shard:
    """A few megabytes of reviews. It can be pickled, and loaded in any thread or process."""

    schema: dict[str, pl.DataType]
    pieces: list[Piece]

    @property
    def rows(self) -> int:
        return sum(batch.height for piece in self.pieces for batch in piece.batches)

    def load(self) -> pl.DataFrame:
        """`id` and `text`, then any of the following, then the kept columns.

        With labels: `has_id`, `rating`, `label`, `date` and `item`. If any input has a column
        for it: `stated_language`, a language code or null. With `cells`: `rating_cell`,
        `label_cell` and `date_cell` as they were written, and `KEPT` before each kept name.
        """
        if not self.pieces:
            return pl.DataFrame(schema=self.schema)
        with blaming(self.pieces[0].source):
            return _stack([_reviews(piece, self.schema) for piece in self.pieces])


def _stack(frames: list[pl.DataFrame]) -> pl.DataFrame:
    return frames[0] if len(frames) == 1 else pl.concat(frames, rechunk=True)


def _reviews(piece: Piece, schema: dict[str, pl.DataType]) -> pl.DataFrame:
    rows = _stack([load(batch) for batch in piece.batches])
    columns = piece.plan.columns
    kept = {asked: rows[name] for asked, name in columns.keep if name}
    found = kept | {KEPT + asked: column for asked, column in kept.items()}
    rows = rows.with_columns(without_brackets(as_text(rows[name])) for name in columns.bracketed)
    if columns.language:
        stated = _map(as_text(rows[columns.language]), named_language, pl.String())
        if columns.translation:  # It stands in where the original's language has no pack.
            original, other = as_text(rows[columns.text[-1]]), as_text(rows[columns.translation])
            is_used = (_map(stated, _lacks_pack, pl.Boolean()) & (other != "")).fill_null(False)
            rows = rows.with_columns(original.zip_with(~is_used, other))
            stated = stated.set(is_used, None)
        found["stated_language"] = stated
    found["text"] = _text(rows, piece)
    numbers = pl.int_range(piece.first_row, piece.first_row + rows.height, eager=True)
    found["id"] = rows[columns.id] if columns.id else numbers
    if "has_id" in schema:
        found |= _labels(rows, piece.plan)
    absent = _nulls(rows, pl.Null())
    return pl.DataFrame({x: cast(found.get(x, absent), dtype) for x, dtype in schema.items()})


def _text(rows: pl.DataFrame, piece: Piece) -> pl.Series:
    parts = [_without_placeholders(as_text(rows[name])) for name in piece.plan.columns.text]
    text = parts[0]
    if len(parts) > 1:
        filled = [pl.when(pl.col(part.name) != "").then(part.name) for part in parts]
        joined = pl.concat_str(filled, separator="\n", ignore_nulls=True)
        text = pl.DataFrame(parts).select(pl.when(joined != "").then(joined)).to_series()
    if len(too_long := (text.str.len_bytes() > MAX_REVIEW_BYTES).arg_true()):
        raise InputError(
            f"Review {piece.first_row + too_long[0] + 1:,} of the input (in or after "
            f"{piece.source}) is over the limit of {MAX_REVIEW_BYTES // 10**6} MB."
        )
    return text


def _lacks_pack(language: str) -> bool:
    return not any((root / language).is_dir() for root in pack_roots())


def _without_placeholders(part: pl.Series) -> pl.Series:
    is_side = role(part.name) in ("liked", "disliked")
    is_empty = part.str.contains(_placeholder(is_side))
    return part.set(is_empty.fill_null(False), None) if is_empty.any() else part


@cache
def _placeholder(is_side: bool) -> str:
    """What a site writes in place of a text. Under "Disliked", so is "Nothing"."""
    listed = word_list("placeholder").items()
    words = "|".join(word for word, kind in listed if is_side or kind == "no text")
    # The list has no accents, so any accented letter may stand for one that can take them.
    words = re.sub("[aeioucn']", r"[\g<0>\\xc0-\\xff’]", words)
    return rf"(?i)^[^\w]*({words}){'?' if is_side else ''}[\s.!)\]]*$"


def _labels(rows: pl.DataFrame, plan: ReadPlan) -> dict[str, pl.Series]:
    columns, nothing = plan.columns, _nulls(rows, pl.String())
    rated = [as_text(rows[name]) for name, _ in plan.scales]
    rating, label = read_ratings(rated or [nothing], [scale for _, scale in plan.scales] or [None])
    dated = rows[columns.date] if columns.date else nothing
    ids = rows[columns.id] if columns.id and plan.has_id else nothing
    found = {"has_id": ids.is_not_null(), "rating": rating, "label": label}
    found |= {"date": read_dates(dated, plan.date_order), "date_cell": dated}
    found |= zip(("rating_cell", "label_cell"), rated, strict=False)
    if columns.item:
        found["item"] = as_text(rows[columns.item]).str.strip_chars().replace("", None)
    return found


def read_ratings(
    cells: Sequence[pl.Series], scales: Sequence[Scale | None]
) -> tuple[pl.Series, pl.Series]:
    """Stars and labels, from a column of ratings and any of labels, which overrules it."""
    rating, label = _nulls(cells[0], pl.Float32()), _nulls(cells[0], pl.String())
    for column, scale in zip(cells, scales, strict=True):
        rated = {x: said for x in column.drop_nulls().unique() if (said := read_rating(x, scale))}
        stars = _map(column, {x: each.rating for x, each in rated.items()}.get, pl.Float32())
        words = _map(column, {x: each.label for x, each in rated.items()}.get, pl.String())
        rating, label = rating.fill_null(stars), words.zip_with(column.is_not_null(), label)
    return rating, label


def read_dates(cells: pl.Series, order: str | None) -> pl.Series:
    return _map(day_cells(cells), partial(parse_date, order=order), pl.Date())


def _map(cells: pl.Series, meaning: Callable[[str], object], dtype: pl.DataType) -> pl.Series:
    """Each distinct cell is looked at once."""
    old = cells.drop_nulls().unique()
    new = pl.Series(list(map(meaning, old)), dtype=dtype)
    return cells.replace_strict(old, new, default=None, return_dtype=dtype)


def _nulls(rows: pl.DataFrame | pl.Series, dtype: pl.DataType) -> pl.Series:
    return pl.Series(dtype=dtype).clear(len(rows))
