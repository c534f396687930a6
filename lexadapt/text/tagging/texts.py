"""Texts to tokens: cut them up, find each review's language, and split and tag it in that."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module

import numpy as np
import polars as pl

from lexadapt.languages.identification import load_identifier
from lexadapt.languages.packs import pack_codes
from lexadapt.runtime.errors import InputError
from lexadapt.text.tagging.cache import current_cache
from lexadapt.text.tagging.external import MissingModel
from lexadapt.text.tagging.particles import join_particles
from lexadapt.text.tagging.tokens import Tokens
from lexadapt.text.tagging.translations import one_version
from lexadapt.text.tokenising.pieces import Pieces, cut_pieces, text_chunks

TAGGERS = ("builtin", "nltk", "stanza")


@dataclass(frozen=True)
class Tagging:
    """How to tag.

    With no `language`, each review is tagged in its own. With one, reviews plainly in another
    are left out, unless it `is_forced`. With `translates`, they are first translated into it, or
    else each into the other language; `original` then says that all are written in one.
    """

    tagger: str = "builtin"
    language: str | None = None
    is_forced: bool = False
    translates: bool = False
    original: str | None = None
    # A lexicon's languages. They get the unclear reviews, and an outside tagger is for them alone.
    expected: tuple[str, ...] = ()
    # Each chunk has a fixed cost in time, and its arrays take 15 to 50 times its size in memory.
    chunk_bytes: int = 2_500_000
    # Also tag the reviews that are plainly in a language with no pack, though it is not expected.
    any_language: bool = False

    def __post_init__(self) -> None:
        if self.tagger not in TAGGERS:
            raise InputError(f"Unknown tagger {self.tagger!r}. Choose from {', '.join(TAGGERS)}.")


def tag_texts(
    texts: pl.Series, tagging: Tagging, stated: pl.Series | None = None
) -> Iterator[Tokens]:
    """The tokens of `texts` in chunks of one language each.

    `stated` holds the languages that the dump gives. A review is in exactly one chunk, or in none
    if its language is unknown or not wanted. The chunks of different languages are in no order.
    """
    readable = [tagging.language] if tagging.language else [*tagging.expected, *pack_codes()]
    texts, stated = one_version(texts, readable, stated)
    # Every chunk has a fixed cost, so a language's stray reviews wait for each other.
    strays: defaultdict[str, list[np.ndarray]] = defaultdict(list)

    def tag_commonest(chunk: slice) -> list[Tokens]:
        pieces = cut_pieces(texts[chunk])
        reviews = _by_language(pieces, tagging, None if stated is None else stated[chunk])
        if not reviews:
            return []
        commonest = max(reviews, key=lambda language: len(reviews[language]))
        own = reviews.pop(commonest)
        for language, others in reviews.items():
            strays[language].append(chunk.start + others)
        return _tag(pieces.keep(own), texts, chunk.start + own, commonest, tagging)

    for tagged in map(tag_commonest, text_chunks(texts, tagging.chunk_bytes)):
        while tagged:
            yield tagged.pop(0)  # None is held here, so the reader can free its origin.
    for language, parts in strays.items():
        rows = np.concatenate(parts)
        for chunk in text_chunks(texts.gather(rows), tagging.chunk_bytes):
            pieces = cut_pieces(texts.gather(rows[chunk]))
            try:
                yield from _tag(pieces, texts, rows[chunk], language, tagging)
            except MissingModel:
                yield from _tag(pieces, texts, rows[chunk], language, Tagging())


def _by_language(
    pieces: Pieces, tagging: Tagging, stated: pl.Series | None
) -> dict[str, np.ndarray]:
    """The reviews to tag in each language."""
    if tagging.language and tagging.is_forced:
        return {tagging.language: np.arange(len(pieces.offsets) - 1)}
    languages = stated
    if languages is None or languages.has_nulls():
        points = current_cache().language_points.by_review(pieces)
        expected = (tagging.language,) if tagging.language else tagging.expected
        found = load_identifier().identify(points, expected, tagging.any_language)
        languages = found if stated is None else stated.fill_null(found)
    wanted = [tagging.language] if tagging.language else sorted(languages.drop_nulls().unique())
    reviews = {code: (languages == code).arg_true().to_numpy().astype(np.int64) for code in wanted}
    return {code: own for code, own in reviews.items() if len(own)}


def _tag(
    pieces: Pieces, texts: pl.Series, rows: np.ndarray, language: str, tagging: Tagging
) -> list[Tokens]:
    if tagging.tagger == "builtin" or language not in (tagging.expected or [language]):
        cache = current_cache()
        stream = cache.vocabulary(language).split(pieces)
        return [join_particles(cache.tagger(language).tag(stream, rows))]
    from lexadapt.text.tagging.table_reading import from_tables

    module = import_module(f"lexadapt.text.tagging.{tagging.tagger}")
    table = module.token_table(texts.gather(rows).fill_null("").to_list(), language)
    lengths = np.bincount(table["review"].to_numpy(), minlength=len(rows))
    languages = pl.repeat(language, len(rows), eager=True)
    return list(map(join_particles, from_tables([table.to_arrow()], lengths, languages, rows)))
