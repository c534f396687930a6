"""The words that rose, as the phrases that people typed and the sentences that show them."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexadapt.alerts.signs import tag, token_table
from lexadapt.text.offsets import token_spans

_MOST_PHRASES, _MOST_EXAMPLES = 4, 3
_LONGEST_PHRASE, _LONGEST_QUOTE, _GOOD_QUOTE = 20, 220, 70  # In characters.
_LOOSE_ENDS = {"DET", "PRON", "AUX", "CCONJ", "SCONJ"}
_SENTENCE = re.compile(r".+?(?:[.!?]+(?=\s)|[。！？]+|$)", re.MULTILINE)


class Use(NamedTuple):
    row: int
    start: int
    end: int


@dataclass(frozen=True)
class Quotations:
    phrases: list[str]
    examples: list[dict[str, Any]]
    uses: list[Use]  # One for each review, the best to quote first. No phrase gives 0 to 0.


def quote(reviews: pl.DataFrame, words: list[int], item: str) -> Quotations:
    """`words` are the hashes of those that rose in these reviews, the clearest first."""
    texts = reviews["text"].to_list()
    phrases = _Text(reviews).phrases(words, item.lower()) if words else {}
    shown: defaultdict[int, list[Use]] = defaultdict(list)
    merits = np.zeros(len(texts))
    for place, uses in enumerate(phrases.values()):
        for use in uses:
            shown[use.row].append(use)
        merits[[use.row for use in uses]] += 1 / (place + 1)
    uses = [shown[row][0] if row in shown else Use(row, 0, 0) for row in range(len(texts))]
    quotes = [_sentence(texts[use.row], use) for use in uses]
    # A quotation should show the phrases, and be neither a bare word nor a paragraph.
    for row, (start, end, _) in enumerate(quotes):
        count_shown = sum(start <= use.start < end for use in shown[row])
        merits[row] += 0.5 * count_shown - abs(np.log((end - start + 1) / _GOOD_QUOTE)) / 2
    order = np.argsort(-merits, kind="stable").tolist()
    distinct = {quotes[row][2].casefold(): row for row in reversed(order)}
    examples = [
        reviews.select("review", "id", "date", "rating", "item").row(row, named=True)
        | {"quote": quotes[row][2]}
        for row in order
        if row in distinct.values() and (shown[row] or not phrases)
    ]
    return Quotations([*phrases], examples[:_MOST_EXAMPLES], [uses[row] for row in order])


class _Text:
    """The tokens of some reviews, end to end."""

    def __init__(self, reviews: pl.DataFrame) -> None:
        self._texts, tables = reviews["text"].to_list(), []
        for tokens in tag(reviews):
            starts, ends = token_spans(tokens, np.arange(len(tokens.stream.ids)), reviews["text"])
            tables.append(token_table(tokens).with_columns(start=starts, end=ends))
        self._table = table = pl.concat(tables)
        self._rows, self._spellings, self._tags, self._starts, self._ends = (
            table[name].to_list() for name in ("row", "spelling", "tag", "start", "end")
        )

    def phrases(self, words: list[int], item: str) -> dict[str, list[Use]]:
        """Each word with those that mostly stand beside it, unless an earlier phrase holds it."""
        phrases: dict[str, list[Use]] = {}
        taken: set[int] = set()
        for word in words:
            places = (self._table["word"] == word).arg_true().to_list()
            if 2 * len(taken.intersection(places)) >= len(places):
                continue
            spans = self._trimmed(self._grown([(place, place) for place in places]))
            typed = Counter(self._typed(span) for span in spans).most_common(1)[0][0]
            taken.update(place for first, last in spans for place in range(first, last + 1))
            # A review's use is the whole phrase if it has that, and otherwise the word.
            uses = map(self._use, [*((place, place) for place in reversed(places)), *spans[::-1]])
            # A name is no reason, and nor is a part of an earlier phrase or a variant of it.
            if not any(_overlap(typed, other) for other in (item, *phrases)):
                phrases[typed] = [*{use.row: use for use in uses}.values()]
            if len(phrases) == _MOST_PHRASES:
                break
        return phrases

    def _grown(self, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        least = max(3, 0.4 * len(spans))
        while len(self._typed(spans[0])) < _LONGEST_PHRASE:
            longer = defaultdict(list)
            for first, last in spans:
                for place, span in ((first - 1, (first - 1, last)), (last + 1, (first, last + 1))):
                    is_inside = (
                        0 <= place < len(self._rows) and self._rows[place] == self._rows[first]
                    )
                    if is_inside and self._tags[place] not in ("PUNCT", "SYM"):
                        longer[place < first, self._spellings[place]].append(span)
            if len(best := max(longer.values(), key=len, default=[])) < least:
                break
            spans = best
        return spans

    def _trimmed(self, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        first, last = spans[0]
        tags, cut = self._tags[first : last + 1], 0
        while len(tags) > 1 and tags[0] in (*_LOOSE_ENDS, "ADP"):
            tags, cut = tags[1:], cut + 1
        # A verb keeps its particle, as in "log in".
        while len(tags) > 1 and (
            tags[-1] in _LOOSE_ENDS or (tags[-1] == "ADP" and tags[-2] != "VERB")
        ):
            tags.pop()
        return [(first + cut, first + cut + len(tags) - 1) for first, _ in spans]

    def _use(self, span: tuple[int, int]) -> Use:
        row, start = self._rows[span[0]], self._starts[span[0]]
        # A token may be the tail of a word, as in "ca|n't".
        host = re.search(r"[a-zA-Z]{1,8}$", self._texts[row][max(start - 8, 0) : start])
        is_tail = host and self._texts[row][start : start + 1].isascii()
        return Use(row, start - len(host[0]) if host and is_tail else start, self._ends[span[1]])

    def _typed(self, span: tuple[int, int]) -> str:
        row, start, end = self._use(span)
        return " ".join(self._texts[row][start:end].lower().split())


def _overlap(phrase: str, other: str) -> bool:
    own, others = set(phrase.split()), set(other.split())
    return own <= others or any(len(word) > 3 for word in own & others)


def _sentence(text: str, use: Use) -> tuple[int, int, str]:
    """Where the sentence around a use starts and ends, and its text. A short one gets the next."""
    spans = [each.span() for each in _SENTENCE.finditer(text) if each.end() > use.start]
    start, end = spans[0] if spans else (0, len(text))
    if end - start < _GOOD_QUOTE / 2 and len(spans) > 1:
        end = spans[1][1]
    first = max(start, min(use.start - _LONGEST_QUOTE // 2, end - _LONGEST_QUOTE))
    last = min(end, first + _LONGEST_QUOTE)
    words = " ".join(text[first:last].split())
    if first > start:
        words = "…" + re.sub(r"^\S{0,20} ", "", words)
    if last < end:
        words = re.sub(r" \S{0,20}$", "", words) + "…"
    return first, last, words
