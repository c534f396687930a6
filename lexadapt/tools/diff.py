"""What changed between two lexicons, and reviews that show it."""

from collections.abc import Iterable
from functools import partial
from typing import Unpack

import numpy as np
import polars as pl

from lexadapt.io.options import ColumnOptions, ReadOptions, Source, read_options
from lexadapt.lexicon.file import Lexicon, LexiconLike
from lexadapt.lexicon.languages import has_language, languages_of_files, load_together
from lexadapt.lexicon.precedence import ROW_KEY, winning_rows
from lexadapt.pipeline.batches import Batch, map_batches
from lexadapt.runtime.errors import InputError
from lexadapt.scoring.plan import Scoring, plan_scoring

_KEY = ("term", "pos")
_EVIDENCE = ("tf_pos", "tf_neg", "df")
_IMPORTANCE = pl.col("change").abs() * (pl.col("df").fill_null(0) + 1).sqrt()
_EXAMPLES_PER_TERM = 2
_CONTEXT_TOKENS = 8
_EXAMPLES = pl.Schema(dict.fromkeys(("term", "pos", "id", "text"), pl.String))


def changes(before: Lexicon, after: Lexicon) -> pl.DataFrame:
    """A row for each term whose polarity differs, on the scale of `after`. A missing row is 0.

    A change matters by its size and by the number of reviews that hold the term.
    """
    old, new = (
        winning_rows(lexicon.table, lexicon.language).select(
            "key",
            "kind",
            *_KEY,
            *_EVIDENCE,
            (pl.col("polarity") * after.scale / lexicon.scale).alias(name),
        )
        for name, lexicon in (("before", before), ("after", after))
    )
    return (
        new.join(old, on=ROW_KEY, how="full", coalesce=True, suffix="_before")
        .with_columns(pl.col("before", "after").fill_null(0.0))
        .select(
            pl.coalesce("term", "term_before"),
            "pos",
            "before",
            "after",
            (pl.col("after") - pl.col("before")).round(9).alias("change"),
            *(pl.coalesce(name, f"{name}_before") for name in (*_EVIDENCE, "kind")),
        )
        .filter(pl.col("change") != 0)
        .sort(-_IMPORTANCE, *_KEY)
    )


def diff_lexicons(
    first: LexiconLike,
    second: LexiconLike,
    source: Source = None,
    *,
    top: int = 20,
    lang: str | None = None,
    **columns: Unpack[ColumnOptions],
) -> pl.DataFrame:
    """The `top` rows of `changes`, each with `examples` from the reviews in `source`."""
    if top < 1:
        raise InputError(f"--top is a number of terms, so not {top}.")
    languages = languages_of_files([first, second], lang)
    shared = [
        code for code in languages if has_language(first, code) and has_language(second, code)
    ]
    # With no language in common, loading says what is wrong.
    pairs = [load_together([first, second], code) for code in shared] or [
        load_together([first, second], lang)
    ]
    rows = pl.concat(
        _diff(before, after, source, top, read_options(**columns)) for before, after in pairs
    )
    return rows.sort(-_IMPORTANCE, maintain_order=True).head(top)


def _diff(
    before: Lexicon, after: Lexicon, source: Source, top: int, options: ReadOptions
) -> pl.DataFrame:
    rows = changes(before, after).head(top)
    found = _EXAMPLES.to_frame()
    if source is not None:
        # A term that `after` has dropped is found with the lexicon that still has it.
        for lexicon, is_dropped in ((after, False), (before, True)):
            terms = rows.filter((pl.col("after") == 0) == is_dropped).select(_KEY)
            if len(terms):
                scoring = plan_scoring(lexicon)
                work = partial(_examples, scoring=scoring, terms=terms)
                shards = map_batches(work, source, options, scoring.tagging)
                found = pl.concat([found, _until_enough(shards, len(terms))])
    examples = found.group_by(_KEY).agg(examples=pl.struct("id", "text"))
    rows = rows.join(examples, on=_KEY, how="left", maintain_order="left").with_columns(
        pl.col("examples").fill_null([]), language=pl.lit(after.language)
    )
    return rows.select(pl.exclude("kind"), "kind")


def _until_enough(shards: Iterable[pl.DataFrame], terms: int) -> pl.DataFrame:
    found = _EXAMPLES.to_frame()
    for shard in shards:
        found = _first(pl.concat([found, shard]))
        if len(found) == terms * _EXAMPLES_PER_TERM:
            break
    return found


def _first(uses: pl.DataFrame) -> pl.DataFrame:
    return uses.filter(pl.int_range(pl.len()).over(_KEY) < _EXAMPLES_PER_TERM)


def _examples(batch: Batch, scoring: Scoring, terms: pl.DataFrame) -> pl.DataFrame:
    """The words around each term, in the first reviews where it counts toward the score."""
    examples = []
    ids = batch.reviews["id"].cast(pl.String)
    for tokens in batch.tokens:
        if tokens.language not in scoring.tagging.expected:
            continue
        calculator = scoring.calculator(tokens.language)
        matches, stream = calculator.matches(tokens), tokens.stream
        rows = calculator.lexicon.table.select(_KEY).with_row_index("row").join(terms, on=_KEY)
        uses = pl.DataFrame(
            {"row": matches.row, "review": matches.review, "start": matches.start}
        ).filter(np.isin(matches.row, rows["row"]) & (matches.contribution != 0))
        uses = uses.unique(["row", "review"], keep="first", maintain_order=True)
        uses = _first(uses.join(rows, on="row", maintain_order="left"))
        for _, review, start, term, pos in uses.iter_rows():
            first = max(start - _CONTEXT_TOKENS, stream.offsets[review])
            last = min(start + _CONTEXT_TOKENS + 2, stream.offsets[review + 1])
            text = " ".join(tokens.words.values[word].form for word in stream.ids[first:last])
            examples.append((term, pos, ids[int(tokens.rows[review])], text))
    return pl.DataFrame(examples, schema=_EXAMPLES, orient="row")
