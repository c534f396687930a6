"""The terms that rose, as the phrases that people typed and the sentences that show them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from lexadapt.alerts.signs import sentences_of, tag, token_table, topic_terms
from lexadapt.text.offsets import token_spans
from lexadapt.text.tagging.tokens import Word

EXAMPLE = {"review": pl.UInt64(), "id": pl.String(), "quote": pl.String()}
EXAMPLE |= {"date": pl.Date(), "rating": pl.Float64(), "item": pl.String()}
USES = {"review": pl.UInt64(), "place": pl.UInt32(), "start": pl.UInt32(), "end": pl.UInt32()}
_MOST_PHRASES, _MOST_EXAMPLES = 4, 3
_LONGEST_PHRASE, _LONGEST_QUOTE, _GOOD_QUOTE = 20, 220, 70  # In characters.
_LOOSE_STARTS = {"DET", "PRON", "AUX", "CCONJ", "SCONJ", "ADP"}
_FIRM_ENDS = {"NOUN", "PROPN", "VERB", "ADJ"}
_IS_FILLER = pl.col("tag").is_in(["VERB", "ADV"]) & (pl.col("zipf") >= 50)  # "went", "getting".
_WORDING = pl.col("text").str.to_lowercase().str.replace_all(r"\W+", "")

Span = tuple[int, int]  # The first and the last token.


class Sample:
    """Some reviews that tell of an incident. `risen` is the rows of sql/alerts/risen.sql."""

    def __init__(
        self, reviews: pl.DataFrame, incident: Mapping[str, Any], risen: pl.DataFrame
    ) -> None:
        self._reviews, self._telling = reviews, incident["telling"]
        self._is_better, is_cause = incident["family"] == "better", incident["family"] == "cause"
        sentences = sentences_of(reviews.sort("date", "review"))
        sentences = sentences.with_columns(next=pl.col("text").shift(-1).over("review"))
        is_kept = pl.col("is_said") | ~pl.col("is_said").any().over("review") | self._is_better
        sentences = sentences.filter(is_kept).with_row_index("row")
        self._tokens = tokens = _Tokens(sentences)
        topics = sentences.select("row", topic="topics").explode("topic").drop_nulls().unique()
        topics = topics.with_columns(term=topic_terms(topics["topic"]))
        if is_cause:
            uses = pl.concat(each.select("row", "term") for each in (topics, tokens.table))
            sentences = sentences.join(uses.join(risen.filter("is_cause"), "term"), "row", "semi")
            topics = topics.join(risen, "term", "semi")
        words = _common_words(tokens.table.join(sentences["row", "review"], "row"), risen)
        self._phrases = tokens.phrases(words, (incident["item"] or "").lower())
        self._best = self._best_sentences(sentences, topics)
        self.aspect = self._aspect(topics) if is_cause else None

    def quote(self) -> dict[str, Any]:
        """Its `aspect`, `reasons` and `examples`."""
        shown = self._best.filter(pl.col("end").is_not_null()) if self._phrases else self._best
        shown = shown.filter(_WORDING.is_first_distinct()).head(_MOST_EXAMPLES)
        shown = shown.join(self._reviews.drop("text"), on="review", maintain_order="left")
        examples = [row | {"quote": _quotation(row)} for row in shown.iter_rows(named=True)]
        reasons = [*self._phrases] or [*filter(None, [self.aspect])]
        return {"aspect": self.aspect, "reasons": reasons, "examples": examples}

    def uses(self) -> pl.DataFrame:
        """`USES`: each review that tells of it, the best to quote first, with its phrase."""
        found = self._best.select("review", start=pl.col("at") + pl.col("start"), end="end")
        found = found.with_columns(pl.col("end") + self._best["start"])
        others = pl.Series("review", self._telling, pl.UInt64).to_frame()
        both = pl.concat([found, others], how="diagonal").unique("review", maintain_order=True)
        return both.with_row_index("place").cast(pl.Schema(USES))

    def _aspect(self, topics: pl.DataFrame) -> str | None:
        """The topic of the sentences with the first phrase, or else that phrase."""
        first, least = next(iter(self._phrases), None), 1.0
        if first:
            rows = {self._tokens.place(span)[0] for span in self._phrases[first]}
            topics, least = topics.filter(pl.col("row").is_in(rows)), len(rows) / 3
        counts = topics.group_by("topic").len()
        counts = counts.filter(pl.col("len") >= least).sort(-pl.col("len").cast(pl.Int32), "topic")
        return next(iter(counts["topic"]), first)

    def _best_sentences(self, sentences: pl.DataFrame, topics: pl.DataFrame) -> pl.DataFrame:
        """One of each review, the best first. Its first phrase, if any, lies from `at` to `end`.

        A good one shows the phrases, has a common topic, is late, and is no bare word or paragraph.
        """
        shown = [
            (*self._tokens.place(span), 3 / (rank + 1) ** 2)
            for rank, spans in enumerate(self._phrases.values())
            for span in spans
        ]
        schema = {"row": pl.UInt32, "at": pl.UInt32, "end": pl.UInt32, "merit": pl.Float64}
        uses = pl.DataFrame(shown, schema, orient="row")
        uses = uses.group_by("row").agg(pl.col("at", "end").first(), pl.col("merit").unique().sum())
        length = (pl.col("text").str.len_chars() / _GOOD_QUOTE).log().abs()
        common = topics.select("row", common=pl.len().over("topic")).group_by("row").max()
        typical = pl.col("complains") + (pl.col("common") / pl.col("common").max()).fill_null(0)
        merit = pl.col("merit").fill_null(0) + typical * (-0.5 if self._is_better else 0.5)
        ranked = sentences.join(uses, on="row", how="left").join(common, on="row", how="left")
        ranked = ranked.sort(
            length / 2 - merit - pl.col("row") / (pl.col("row").max() + 1) / 2, "row"
        )
        return ranked.unique("review", maintain_order=True)


def _common_words(tokens: pl.DataFrame, risen: pl.DataFrame) -> list[list[int]]:
    """The places of each word that many of these tokens' reviews share, the clearest first."""
    uses = tokens.group_by("term").agg(pl.col("place").sort(), count=pl.col("review").n_unique())
    clear = risen.filter(pl.col("evidence") >= pl.col("evidence").max() / 5)
    words = clear.join(uses, on="term", maintain_order="left")
    least = max(3, tokens["review"].n_unique() / 12)
    return words.filter(pl.col("count") >= least)["place"].to_list()


class _Tokens:
    """The tokens of some sentences, end to end."""

    def __init__(self, sentences: pl.DataFrame) -> None:
        self._texts = sentences["text"].to_list()
        self._languages, tables = sentences["language"].to_list(), [_NO_TOKENS.to_frame()]
        for tokens in tag(sentences):
            starts, ends = token_spans(tokens, np.arange(len(tokens.stream.ids)), sentences["text"])
            used, places = tokens.used_words()
            words = pl.DataFrame(used, dict.fromkeys(Word._fields, pl.String), orient="row")
            table = token_table(tokens).hstack(words[places])
            table = table.with_columns(start=starts, end=ends, is_filler=_IS_FILLER)
            tables.append(table.select(_NO_TOKENS.names()).cast(_NO_TOKENS))
        table = pl.concat(tables).sort("row", maintain_order=True)
        self.table = table.select("row", "term").with_row_index("place").drop_nulls()
        (
            self._rows,
            self._spellings,
            self._tags,
            self._terms,
            self._starts,
            self._ends,
            self._fillers,
        ) = (column.to_list() for column in table)

    def phrases(self, words: list[list[int]], item: str) -> dict[str, list[Span]]:
        """Each word with those that mostly stand beside it, unless an earlier phrase holds it."""
        phrases: dict[str, list[Span]] = {}
        taken: set[int] = set()
        for places in words:
            if len(phrases) == _MOST_PHRASES or 2 * len(taken.intersection(places)) >= len(places):
                continue
            alone = [(place, place) for place in places]
            spans = self._trimmed(self._grown(alone))
            typed = Counter(map(self._typed, spans)).most_common(1)[0][0]
            taken.update(place for first, last in spans for place in range(first, last + 1))
            # A name is no reason, and nor is a part of an earlier phrase or a variant of it.
            is_filler = phrases and " " not in typed and self._fillers[spans[0][0]]
            if not is_filler and not any(_overlap(typed, other) for other in (item, *phrases)):
                phrases[typed] = spans + alone
        return phrases

    def place(self, span: Span) -> tuple[int, int, int]:
        """Its sentence, and its start and end there. A token may be a word's tail: "ca|n't"."""
        row, start = self._rows[span[0]], self._starts[span[0]]
        host = re.search(r"[a-zA-Z]{1,8}$", self._texts[row][max(start - 8, 0) : start])
        is_tail = host and self._texts[row][start : start + 1].isascii()
        return row, start - len(host[0]) if host and is_tail else start, self._ends[span[1]]

    def _typed(self, span: Span) -> str:
        row, start, end = self.place(span)
        return " ".join(self._texts[row][start:end].lower().split())

    def _grown(self, spans: list[Span]) -> list[Span]:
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

    def _trimmed(self, spans: list[Span]) -> list[Span]:
        first, start, end = spans[0][0], *spans[0]
        while start < end and not self._terms[start] and self._is_loose(start):
            start += 1
        while start < end and not self._is_firm_end(end):
            end -= 1
        return [(each + start - first, each + end - first) for each, _ in spans]

    def _is_loose(self, place: int) -> bool:
        return self._tags[place] in _LOOSE_STARTS or self._spellings[place] == "to"

    def _is_firm_end(self, place: int) -> bool:
        """An English verb keeps its particle, as in "log in"."""
        if self._tags[place - 1 : place + 1] == ["VERB", "ADP"]:
            return self._languages[self._rows[place]] == "en"
        return bool(self._terms[place]) or self._tags[place] in _FIRM_ENDS


_NO_TOKENS = pl.Schema(
    {"row": pl.UInt32(), "spelling": pl.String(), "tag": pl.String(), "term": pl.Int32()}
    | {"start": pl.UInt32(), "end": pl.UInt32(), "is_filler": pl.Boolean()}
)


def _overlap(phrase: str, other: str) -> bool:
    own, others = set(phrase.split()), set(other.split())
    return own <= others or any(len(word) > 3 for word in own & others)


def _quotation(sentence: Mapping[str, Any]) -> str:
    """A short sentence gets the next, and a long one is cut around its phrase."""
    text = sentence["text"]
    if len(text) < _GOOD_QUOTE / 3:
        text += sentence["next"] or ""
    first = max(0, min((sentence["at"] or 0) - _LONGEST_QUOTE // 2, len(text) - _LONGEST_QUOTE))
    words = " ".join(text[first : first + _LONGEST_QUOTE].split())
    if first:
        words = "…" + re.sub(r"^\S{0,20} ", "", words)
    if first + _LONGEST_QUOTE < len(text):
        words = re.sub(r" \S{0,20}$", "", words) + "…"
    return words
