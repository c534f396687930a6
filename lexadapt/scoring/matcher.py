"""Joins a lexicon and a language's markers to the tokens."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from lexadapt.kernels import gather, kernel
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.terms import NEGATED, TermParser
from lexadapt.memo import Described
from lexadapt.scoring import markers as flag
from lexadapt.scoring.finder import Finder, Spans
from lexadapt.scoring.phrases import NONE
from lexadapt.scoring.rules import Rules
from lexadapt.scoring.scopes import Scopes
from lexadapt.tagging.morphology import load_morphology
from lexadapt.tagging.tokens import Tokens, Words


@dataclass(frozen=True)
class Found:
    """The terms in a chunk of tokens, before any shifter."""

    spans: Spans
    scopes: Scopes
    ending_factors: np.ndarray  # The intensity of a word's own ending.
    is_in_irrealis_mood: np.ndarray
    has_own_negator: np.ndarray
    count_competing: int  # The spans after these are phrases that overlap them.


class Matcher:
    """`plain_rows[term]` and `negated_rows[term]` are a term's rows in the lexicon, or `NONE`."""

    def __init__(self, lexicon: Lexicon, rules: Rules) -> None:
        self._rules = rules
        self._markers = flag.load_markers(lexicon.language, tuple(rules.own_intensifiers.items()))
        self._described: WeakKeyDictionary[Words, list[Described]] = WeakKeyDictionary()
        is_negated = pl.col("term").str.starts_with(NEGATED)
        terms = (
            lexicon.table.with_row_index()
            .filter(pl.lit(rules.phrases != "none") | ~pl.col("term").str.contains(r"\w[ -]\w"))
            .group_by(
                pl.col("term").str.strip_prefix(NEGATED).alias("words"),
                "pos",
                "overlaps",
                maintain_order=True,
            )
            .agg(
                plain=pl.when(~is_negated).then("index").min(),
                negated=pl.when(is_negated).then("index").min(),
            )
            # A term without slots is more particular than one with them, so it comes first.
            .sort("overlaps", pl.col("words").str.contains(r"[\[<]"), maintain_order=True)
        )
        self.plain_rows, self.negated_rows = (
            terms[name].cast(pl.Int32).fill_null(NONE).to_numpy() for name in ("plain", "negated")
        )
        self._first_overlapping = len(terms) - int(terms["overlaps"].sum())
        names = terms.select("words", "pos").rows()
        competing, overlapping = names[: self._first_overlapping], names[self._first_overlapping :]
        spelling = load_morphology(lexicon.language).spelling
        self._finder = Finder(
            competing,
            TermParser(spelling),
            with_phrases=rules.phrases != "none",
            adjective_fallback=rules.adjective_fallback,
        )
        self._overlapping = [Finder(overlapping, TermParser(spelling))] if overlapping else []

    def find(self, tokens: Tokens) -> Found:
        stream, size = tokens.stream, len(tokens.stream.ids)
        terms, markers, own_flags, own_factors, *overlapping = self._describe(tokens.words)
        term_at, marker_at = (
            gather(terms["term"], stream.ids),
            gather(markers["term"], stream.ids),
        )
        term_phrases = self._finder.phrases(terms, stream)
        marker_phrases = self._markers.finder.phrases(markers, stream)
        flags = np.full(size + 1, flag.SENTENCE_START, np.uint16)
        flags[:-1] = gather(own_flags, stream.ids)

        if self._rules.phrases == "longest":
            # Terms and markers compete: "can't wait" negates nothing, and "kind of" is not kind.
            widths = _longest(size, term_phrases, marker_phrases)
            spans = _spans(_place(term_at, term_phrases, widths), widths)
            flags[:-1][widths != 1] &= ~np.uint16(flag.IRREALIS_MOOD)
            has_own_negator = self._markers.flags.take(marker_at[spans.start]) & flag.NEGATOR > 0
        else:
            widths = _longest(size, marker_phrases)
            spans = _spans(term_at, np.ones(size, np.uint8))
            has_own_negator = np.zeros(len(spans.start), bool)
        count_competing = len(spans.start)
        for finder, described in zip(self._overlapping, overlapping, strict=True):
            more = finder.phrases(described, stream)
            spans += replace(more, term=more.term + self._first_overlapping)
            has_own_negator = np.pad(has_own_negator, (0, len(more.start)))
        marker_at = _place(marker_at, marker_phrases, widths)
        flags[:-1] |= self._markers.flags.take(marker_at)
        flags[stream.sentence_starts()] |= flag.SENTENCE_START

        # A lexicon that lists an inflected form, such as "volvería", has priced in its ending.
        first_word = stream.ids[spans.start]
        is_inflected = ~gather(terms["is_listed_form"], first_word)
        return Found(
            spans,
            Scopes(stream, flags, widths, marker_at, self._markers.factors),
            np.where(is_inflected, gather(own_factors, first_word), 1.0),
            is_inflected & (flags[spans.start] & flag.IRREALIS_MOOD > 0),
            has_own_negator,
            count_competing,
        )

    def _describe(self, words: Words) -> list[np.ndarray]:
        if words not in self._described:
            describers: tuple[Callable[..., np.ndarray], ...] = (
                self._finder.describe,
                self._markers.finder.describe,
                partial(flag.own_flags, rules=self._rules),
                partial(flag.own_factors, rules=self._rules),
                *(finder.describe for finder in self._overlapping),
            )
            self._described[words] = [Described(words.values, each) for each in describers]
        return [described.rows() for described in self._described[words]]


def _longest(size: int, *phrases: Spans) -> np.ndarray:
    """The length of the match at each token, reading left to right: 0 inside a phrase."""
    widths = np.ones(size, np.uint8)
    for spans in phrases:
        np.maximum.at(widths, spans.start, spans.length.astype(np.uint8))
    _cover(widths, np.flatnonzero(widths > 1))
    return widths


@kernel
def _cover(widths: np.ndarray, starts: np.ndarray) -> None:
    for start in starts:
        widths[start + 1 : start + widths[start]] = 0


def _place(term_at: np.ndarray, phrases: Spans, widths: np.ndarray) -> np.ndarray:
    """The term that starts at each token, once the winning phrases replace their words."""
    term_at[np.flatnonzero(widths != 1)] = NONE
    winners = phrases[phrases.length == widths[phrases.start]]
    # Of phrases with the same words the most exact is found first, and the last write stays.
    term_at[winners.start[::-1]] = winners.term[::-1]
    return term_at


def _spans(term_at: np.ndarray, widths: np.ndarray) -> Spans:
    start = np.flatnonzero(term_at != NONE)
    return Spans(start, widths[start], term_at[start])
