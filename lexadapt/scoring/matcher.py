"""Joins a lexicon and a language's markers to the tokens."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.rules import Rules
from lexadapt.lexicon.terms import NEGATED, TermParser
from lexadapt.runtime.kernels import gather, kernel
from lexadapt.runtime.memo import Columns, GrowingTable
from lexadapt.scoring import markers as flag
from lexadapt.scoring.finder import Finder, Spans
from lexadapt.scoring.phrases import NONE
from lexadapt.scoring.scopes import Scopes
from lexadapt.text.tagging.tokens import Tokens, Words


@dataclass(frozen=True)
class Found:
    """The terms in a chunk of tokens, before any shifter."""

    spans: Spans
    scopes: Scopes
    ending_factors: np.ndarray | None  # The intensity of a word's own ending, if any has one.
    is_in_irrealis_mood: np.ndarray
    has_own_negator: np.ndarray
    count_competing: int  # The spans after these are phrases that overlap them.


class Matcher:
    """`plain_rows[term]` and `negated_rows[term]` are a term's rows in the lexicon, or `NONE`."""

    def __init__(self, lexicon: Lexicon, rules: Rules) -> None:
        self._rules = rules
        self._markers = flag.load_markers(lexicon.language, tuple(rules.own_intensifiers.items()))
        self._described: WeakKeyDictionary[Words, list[GrowingTable]] = WeakKeyDictionary()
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
        pack = load_pack(lexicon.language)
        self._finder = Finder(
            competing,
            TermParser(pack),
            with_phrases=rules.phrases != "none",
            adjective_fallback=rules.adjective_fallback,
        )
        self._overlapping = [Finder(overlapping, TermParser(pack))] if overlapping else []

    def find(self, tokens: Tokens) -> Found:
        stream = tokens.stream
        terms, markers, *overlapping = self._describe(tokens.words)
        term_at, marker_at = (gather(each["term"], stream.ids) for each in (terms, markers))
        flags = _flags(markers["flags"], stream.ids, stream.sentences)
        is_negator = flags & flag.NEGATOR > 0

        # Terms and markers compete: "can't wait" negates nothing, and "kind of" is not kind.
        term_phrases = self._finder.phrases(terms, stream)
        marker_phrases = self._markers.finder.phrases(markers, stream)
        widths = _longest(len(term_at), term_phrases, marker_phrases)
        in_phrases = np.flatnonzero(widths != 1)
        _place(marker_at, marker_phrases, widths, in_phrases)
        flags[in_phrases] &= ~np.uint16(flag.LISTED | flag.IRREALIS_MOOD)
        flags[in_phrases] |= self._markers.flags[marker_at[in_phrases]]
        if self._rules.phrases == "longest":
            _place(term_at, term_phrases, widths, in_phrases)
        start = np.flatnonzero(term_at != NONE)
        lengths = widths[start] if self._rules.phrases == "longest" else np.ones_like(start)
        spans = Spans(start, lengths, term_at[start])

        for finder, described in zip(self._overlapping, overlapping, strict=True):
            more = finder.phrases(described, stream)
            spans += replace(more, term=more.term + self._first_overlapping)
        has_own_negator = np.zeros(len(spans.start), bool)
        has_own_negator[: len(start)] = is_negator[start]

        # A lexicon that lists an inflected form, such as "volvería", has priced in its ending.
        first_word = stream.ids.take(spans.start)
        is_inflected = ~gather(terms["is_listed_form"], first_word)
        return Found(
            spans,
            Scopes(stream, flags, widths, marker_at, self._markers.factors),
            np.where(is_inflected, gather(markers["factor"], first_word), 1.0)
            if self._rules.intensifying_endings
            else None,
            is_inflected & (flags.take(spans.start) & flag.IRREALIS_MOOD > 0),
            has_own_negator,
            len(start),
        )

    def _describe(self, words: Words) -> list[Columns]:
        if words not in self._described:
            describers: tuple[Callable[..., Columns], ...] = (
                self._finder.describe,
                partial(self._markers.describe, rules=self._rules),
                *(finder.describe for finder in self._overlapping),
            )
            self._described[words] = [GrowingTable(words.values, each) for each in describers]
        return [described.columns() for described in self._described[words]]


@kernel
def _flags(word_flags: np.ndarray, ids: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    flags = np.empty(len(ids) + 1, np.uint16)
    previous = -1
    for i in range(len(ids)):
        flags[i] = word_flags[np.uint64(ids[i])] | flag.SENTENCE_START * (sentences[i] != previous)
        previous = sentences[i]
    flags[-1] = flag.SENTENCE_START
    return flags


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
        for inside in range(start + 1, start + widths[start]):
            widths[inside] = 0


def _place(term_at: np.ndarray, phrases: Spans, widths: np.ndarray, in_phrases: np.ndarray) -> None:
    """Let the winning phrases replace their words."""
    term_at[in_phrases] = NONE
    winners = phrases.take(np.flatnonzero(phrases.length == widths[phrases.start]))
    # Of phrases with the same words the most exact is found first, and the last write stays.
    term_at[winners.start[::-1]] = winners.term[::-1]
