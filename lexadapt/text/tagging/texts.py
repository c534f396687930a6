"""Texts to tokens: split, find each review's language, and tag."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module

import numpy as np
import polars as pl

from lexadapt.languages.identification import LANGUAGES, UNSURE, evidence, identify, leaning
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import GrowingTable
from lexadapt.text.tagging.builtin import BuiltinTagger
from lexadapt.text.tagging.tokens import Tokens
from lexadapt.text.tokenising.pieces import cut_pieces
from lexadapt.text.tokenising.vocabulary import Stream, Vocabulary

TAGGERS = ("builtin", "nltk", "stanza")

# New words never stop coming, so memory stays flat only if they are forgotten now and then.
_VOCABULARY_BYTES = 250_000_000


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
    expected: tuple[str, ...] = ()  # A lexicon's languages, which get the unclear reviews.

    def __post_init__(self) -> None:
        if self.tagger not in TAGGERS:
            raise InputError(f"Unknown tagger {self.tagger!r}. Choose from {', '.join(TAGGERS)}.")
        if self.language not in (None, *LANGUAGES):
            choices = ", ".join(LANGUAGES)
            raise InputError(f"Unknown language {self.language!r}. Choose from {choices}.")


class _Memory:
    """All that has been worked out about the forms seen so far."""

    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self.evidence = GrowingTable(self.vocabulary.forms, evidence)
        self.tagger = cache(partial(BuiltinTagger, self.vocabulary.forms))


_memory = _Memory()


def tag_texts(texts: pl.Series, tagging: Tagging) -> Iterator[Tokens]:
    """The tokens of `texts` in cache-sized chunks of one language each.

    A review is in exactly one chunk, or in none if it is in a language that is not wanted.
    """
    global _memory
    first = 0
    for pieces in cut_pieces(texts):
        if _memory.vocabulary.estimated_bytes() > _VOCABULARY_BYTES:
            _memory = _Memory()
        memory = _memory
        stream = memory.vocabulary.split(pieces)
        languages = _languages(stream, memory, tagging)
        for number, language in enumerate(LANGUAGES):
            is_wanted = languages == number
            rows = first + np.flatnonzero(is_wanted)
            if not len(rows):
                continue
            if tagging.tagger == "builtin":
                yield memory.tagger(language).tag(stream.filter(is_wanted), rows)
            else:
                yield from _tag_outside(texts.gather(rows), tagging.tagger, language, rows)
        first += len(languages)


def _languages(stream: Stream, memory: _Memory, tagging: Tagging) -> np.ndarray:
    """For each review, the index of the language to tag it in; any other number leaves it out."""
    wanted = LANGUAGES.index(tagging.language) if tagging.language else None
    if wanted is not None and tagging.is_forced:
        return np.full(len(stream.offsets) - 1, wanted)
    sums = _sum_by_review(memory.evidence.rows(), stream.ids, stream.offsets)
    found = identify(sums)
    if wanted is None:
        expected = [LANGUAGES.index(code) for code in tagging.expected if code in LANGUAGES]
        return np.where(
            found == UNSURE, expected[0] if len(expected) == 1 else leaning(sums), found
        )
    return np.where((found == UNSURE) | (found == wanted), wanted, -1)


def _tag_outside(
    texts: pl.Series, tagger: str, language: str, rows: np.ndarray
) -> Iterator[Tokens]:
    from lexadapt.text.tagging.table import from_table

    module = import_module(f"lexadapt.text.tagging.{tagger}")
    table = module.tag_texts(texts.fill_null("").to_list(), language)
    lengths = np.bincount(table["review"].to_numpy(), minlength=len(rows))
    return from_table(table.to_arrow(), lengths, language, rows)


@kernel
def _sum_by_review(rows: np.ndarray, ids: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    sums = np.empty((len(offsets) - 1, 4), np.int64)
    for review in range(len(sums)):
        a = b = c = d = 0
        for i in range(np.uint64(offsets[review]), np.uint64(offsets[review + 1])):
            form = np.uint64(ids[i])
            a, b, c, d = a + rows[form, 0], b + rows[form, 1], c + rows[form, 2], d + rows[form, 3]
        sums[review] = a, b, c, d
    return sums
