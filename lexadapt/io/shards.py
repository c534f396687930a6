"""The unit of work: some rows of the input, and how to turn them into reviews."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import polars as pl

from lexadapt.io.cells import as_text, cast, without_brackets
from lexadapt.io.formats.table import Rows, blaming, load
from lexadapt.io.meanings.dates import day_cells, parse_date
from lexadapt.io.meanings.headers import role
from lexadapt.io.meanings.ratings import read_rating
from lexadapt.io.meanings.words import named_language, word_list
from lexadapt.io.options import MAX_REVIEW_BYTES
from lexadapt.io.planning.plans import ReadPlan
from lexadapt.runtime.errors import InputError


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
        for it: `stated_language`, a language code or null.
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
    found = {asked: rows[name] for asked, name in columns.keep if name}
    rows = rows.with_columns(without_brackets(as_text(rows[name])) for name in columns.bracketed)
    found["text"] = _text(rows, piece)
    if columns.language:
        cells = as_text(rows[columns.language])
        codes = {cell: named_language(cell) for cell in cells.drop_nulls().unique()}
        found["stated_language"] = _map(cells, codes, pl.String())
    if columns.id:
        found["id"] = rows[columns.id]
    else:
        found["id"] = pl.int_range(piece.first_row, piece.first_row + rows.height, eager=True)
    if "has_id" in schema:
        found |= _labels(rows, piece.plan)
    return pl.DataFrame(
        {
            name: cast(found[name], dtype) if name in found else _nulls(rows, dtype)
            for name, dtype in schema.items()
        }
    )


def _text(rows: pl.DataFrame, piece: Piece) -> pl.Series:
    parts = [_without_placeholders(as_text(rows[name])) for name in piece.plan.columns.text]
    text = parts[0]
    if len(parts) > 1:
        filled = [pl.when(pl.col(part.name) != "").then(part.name) for part in parts]
        joined = pl.concat_str(filled, separator="\n", ignore_nulls=True)
        text = pl.DataFrame(parts).select(pl.when(joined != "").then(joined)).to_series()
    if text.estimated_size() > MAX_REVIEW_BYTES:
        too_long = (text.str.len_bytes() > MAX_REVIEW_BYTES).arg_true()
        if len(too_long):
            raise InputError(
                f"Review {piece.first_row + too_long[0] + 1:,} of the input (in or after "
                f"{piece.source}) is over the limit of {MAX_REVIEW_BYTES // 10**6} MB."
            )
    return text


def _without_placeholders(part: pl.Series) -> pl.Series:
    if role(part.name) not in ("liked", "disliked"):
        return part
    return part.set(part.str.contains(_placeholder()).fill_null(False), None)


@cache
def _placeholder() -> str:
    return rf"(?i)^\W*({'|'.join(word_list('placeholder'))})?[\s.!]*$"


def _labels(rows: pl.DataFrame, plan: ReadPlan) -> dict[str, pl.Series]:
    columns = plan.columns
    rating, label = _nulls(rows, pl.Float32()), _nulls(rows, pl.String())
    for name, scale in plan.scales:  # The rating, and then the label, which overrules it.
        cells = as_text(rows[name])
        rated = {cell: read_rating(cell, scale) for cell in cells.drop_nulls().unique()}
        read = {cell: each for cell, each in rated.items() if each}
        stars = _map(cells, {cell: each.rating for cell, each in read.items()}, pl.Float32())
        said = _map(cells, {cell: each.label for cell, each in read.items()}, pl.String())
        rating, label = rating.fill_null(stars), said.zip_with(cells.is_not_null(), label)
    date = _nulls(rows, pl.Date())
    if columns.date:
        cells = day_cells(rows[columns.date])
        days = {cell: parse_date(cell, plan.date_order) for cell in cells.drop_nulls().unique()}
        date = _map(cells, days, pl.Date())
    ids = rows[columns.id] if columns.id and plan.has_id else _nulls(rows, pl.String())
    found = {"has_id": ids.is_not_null(), "rating": rating, "label": label, "date": date}
    if columns.item:
        found["item"] = as_text(rows[columns.item]).str.strip_chars().replace("", None)
    return found


def _map(cells: pl.Series, meanings: Mapping[str, object], dtype: pl.DataType) -> pl.Series:
    old = pl.Series(list(meanings), dtype=pl.String)
    new = pl.Series(list(meanings.values()), dtype=dtype)
    return cells.replace_strict(old, new, default=None, return_dtype=dtype)


def _nulls(rows: pl.DataFrame, dtype: pl.DataType) -> pl.Series:
    return pl.Series(dtype=dtype).clear(rows.height)
