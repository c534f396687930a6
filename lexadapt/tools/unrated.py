"""A corpus's unrated words by frequency, as a sheet to rate and import."""

import logging
from collections import Counter
from functools import lru_cache, partial
from typing import Unpack

import numpy as np
import polars as pl

from lexadapt.io.options import SHARD_BYTES, ColumnOptions, Source, read_options
from lexadapt.languages.packs import Pack, load_pack, pack_codes
from lexadapt.lexicon.file import LexiconLike, is_built_in, load_lexicon
from lexadapt.lexicon.languages import language_code, load_together
from lexadapt.lexicon.terms import term_keys
from lexadapt.pipeline.batches import Batch, map_batches
from lexadapt.runtime.errors import InputError
from lexadapt.text.tagging.texts import Tagging
from lexadapt.text.tagging.tokens import Tokens, Word

log = logging.getLogger(__name__)

# Names and auxiliaries carry no sentiment.
_CLASSES = {"ADJ": "adj", "ADV": "adv", "NOUN": "noun", "VERB": "verb"}
_SHIFTING_ROLES = ("negator", "irrealis", "contrast", "concession", "boundary")
# Rare words never stop coming, so only this many of the commonest are remembered.
_MAX_WORDS = 500_000
_COUNTS = pl.Schema(
    dict.fromkeys(["language", "term", "pos"], pl.String())
    | dict.fromkeys(["count", "reviews"], pl.Int64())
)


def find_candidates(
    source: Source,
    lexicon: LexiconLike | None = "general",
    *,
    top: int = 5000,
    tagger: str | None = None,
    lang: str | None = None,
    **columns: Unpack[ColumnOptions],
) -> pl.DataFrame:
    """The `top` lemmas that `lexicon` lacks: `term`, `pos`, empty `polarity`, `count`, `reviews`.

    They are in the language of `lang`, of a lexicon file, or else of most of the reviews.
    """
    if top < 1:
        raise InputError(f"--top is a number of words, so not {top}.")
    language = language_code(lang) if lang else None
    if lexicon is not None and not is_built_in(lexicon):
        [lexicon] = load_together([lexicon], language)
        language, tagger = lexicon.language, tagger or lexicon.tagger
    is_unknown = language is not None and language not in pack_codes()
    tagging = Tagging(tagger or "builtin", language, is_forced=is_unknown, chunk_bytes=SHARD_BYTES)
    work = partial(_count_batch, lexicon=lexicon)

    counts, sizes = _COUNTS.to_frame(), Counter[str]()
    for shard_counts, shard_sizes in map_batches(work, source, read_options(**columns), tagging):
        sizes += shard_sizes
        counts = _add_up([counts, shard_counts]).head(_MAX_WORDS)
    if not sizes:
        raise InputError(f"There is no review in {language or 'a known language'}.")
    [(language, size)] = sizes.most_common(1)
    sheet = counts.filter(language=language).head(top)
    log.info(f"Listed {len(sheet):,} unrated words from {size:,} reviews in {language}.")
    if others := sizes.total() - size:
        log.warning(f"Left out {others:,} reviews in another language. --lang chooses.")
    return sheet.select(
        "term", "pos", pl.lit(None, pl.Float64).alias("polarity"), "count", "reviews"
    )


@lru_cache(maxsize=16)
def _rated(lexicon: LexiconLike | None, language: str) -> set[tuple[str, str]]:
    """The keys and classes of the terms that already have a value or a role as a shifter."""
    pack = load_pack(language)
    markers = [row for row in pack.rows("markers.tsv") if row["role"] in _SHIFTING_ROLES]
    shifters = [*markers, *pack.rows("intensifiers.tsv")]
    rows: list[tuple[str, ...]] = [(row["term"], row["pos"]) for row in shifters]
    if lexicon is not None:
        rows += load_lexicon(lexicon, language).table.select("term", "pos").rows()
    keys = term_keys(pl.Series([term for term, _ in rows], dtype=pl.String), language)
    return {(key, pos) for key, (_, pos) in zip(keys, rows, strict=True)}


def _count_batch(batch: Batch, lexicon: LexiconLike | None) -> tuple[pl.DataFrame, Counter[str]]:
    counts, sizes = [_COUNTS.to_frame()], Counter[str]()
    for tokens in batch.tokens:
        sizes[tokens.language] += len(tokens.rows)
        counts.append(_count(tokens, _rated(lexicon, tokens.language)))
    return _add_up(counts), sizes


def _count(tokens: Tokens, rated: set[tuple[str, str]]) -> pl.DataFrame:
    pack = load_pack(tokens.language)
    used = np.flatnonzero(np.bincount(tokens.stream.ids)).tolist()
    unrated = [
        (number, *term)
        for number in used
        if (term := _unrated_term(tokens.words.values[number], pack, rated))
    ]
    terms = pl.DataFrame(
        unrated, {"word": pl.Int64, "term": pl.String, "pos": pl.String}, orient="row"
    )
    return (
        pl.DataFrame({"word": tokens.stream.ids, "review": tokens.stream.reviews()})
        .cast(pl.Int64)
        .join(terms, on="word")
        .group_by("term", "pos")
        .agg(count=pl.len(), reviews=pl.col("review").n_unique())
        .select(pl.lit(pack.code).alias("language"), pl.all())
        .cast(_COUNTS)
    )


def _unrated_term(word: Word, pack: Pack, rated: set[tuple[str, str]]) -> tuple[str, str] | None:
    if pack.has_tagger:
        forms, pos = (word.lemma.lower(), word.spelling), _CLASSES.get(word.tag)
    else:
        forms, pos = (word.form.lower(),) * 2, "any"
    if not pos or len(forms[0]) < 2 or not forms[0].isalpha():
        return None
    is_rated = any((pack.fold(form), each) in rated for form in forms for each in (pos, "any"))
    return None if is_rated else (forms[0], pos)


def _add_up(counts: list[pl.DataFrame]) -> pl.DataFrame:
    totals = pl.concat(counts).group_by("language", "term", "pos").sum()
    return totals.sort(-pl.col("count"), "term", "pos")
