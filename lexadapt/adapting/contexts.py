"""What the sample shows of each term's uses: negated or not, in what company, for which item."""

from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
import polars.selectors as cs

from lexadapt.adapting.counts import class_sizes
from lexadapt.adapting.sample import Sample
from lexadapt.adapting.words import NO_WORD, Counted, Kind, WordIndex, token_kinds
from lexadapt.runtime import database
from lexadapt.runtime.kernels import gather, kernel
from lexadapt.runtime.memo import IntMap
from lexadapt.runtime.parallel import map_ordered
from lexadapt.scoring.calculator import Calculator
from lexadapt.scoring.marks import ROLE_MARKS, Mark
from lexadapt.scoring.matches import Matches
from lexadapt.scoring.shifters import Shifter
from lexadapt.text.tagging.tokens import Tokens

# A term is two numbers: a word and the word after it, or a word and one of these.
# `_TAKEN` is a use as a shifter or in a row of the base, and `_BASE_ROW` follows a row's number.
# An adjective said of the noun number n is followed by `_SAID_OF` - 2n, less 1 if negated.
_PLAIN, _NEGATED, _TAKEN, _BASE_ROW, _SAID_OF = -1, -2, -3, -4, -5
_FORMS = {
    _PLAIN: "word",
    _NEGATED: "negated",
    _TAKEN: "taken",
    _BASE_ROW: "row",
    _SAID_OF: "of",
    _SAID_OF - 1: "not of",
}
_SHIFTING = ROLE_MARKS & ~Mark.NO_NAME & ~Mark.SWEEPING & ~Mark.UNREAL & ~Mark.ALTERNATIVE
_ADJ, _NOUN, _ADV, _AUX = range(4)
_TAGS = ("ADJ", "NOUN", "ADV", "AUX", "VERB", "X", "ADP", "DET", "PART", "SCONJ", "any other")
# A phrase has a word with a meaning of its own, and no pronoun, number or sign.
_HAS_MEANING = np.isin(_TAGS, ["ADJ", "NOUN", "ADV", "VERB", "X"])
_IS_PHRASE = _HAS_MEANING | _HAS_MEANING[:, None]
_IS_PHRASE[-1] = _IS_PHRASE[:, -1] = False
_MAX_LINKING_WORDS = 3
_REVIEWS_PER_PAIR = 8_000
_SUMS = (
    *("df_pos", "df_neg", "weight", "positive", "squares", "by_item", "count_texts"),
    *("tf_pos", "tf_neg"),
    *("company_pos", "company_neg", "count_company_pos", "count_company_neg"),
)


class _Uses(NamedTuple):
    """An entry for each term of each review."""

    term: np.ndarray
    review: np.ndarray
    tf: np.ndarray
    company: np.ndarray  # NaN where it has none.


class _TermNumbers:
    """Numbers the terms from 0, as any thread meets them."""

    def __init__(self) -> None:
        self._numbers, self.parts = IntMap(), np.empty((0, 2), np.int32)

    def of(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        def add(new: np.ndarray) -> list[int]:
            self.parts = np.concatenate([self.parts, np.stack([first[new], second[new]], axis=1)])
            return list(range(len(self.parts) - len(new), len(self.parts)))

        return self._numbers.get((first.astype(np.int64) << 32) + second, add)


class Contexts:
    """The uses are found once, without labels. Any part of the sample can then be asked about."""

    def __init__(self, sample: Sample, calculator: Calculator, index: WordIndex) -> None:
        counted, numbers = index.look_up(sample.texts.words), _TermNumbers()
        places = {tag: place for place, tag in enumerate(_TAGS)}
        tags = np.array([places.get(word.tag, -1) for word in sample.texts.words.values], np.int8)
        work = partial(_find_uses, calculator, counted, tags, numbers)
        parts, scores = zip(*map_ordered(work, sample.chunks()), strict=True)
        self.base_scores, self._reviews = np.concatenate(scores), sample.reviews

        # The more reviews, the more pairs of words meet a few times by chance.
        least = 2 + len(sample.reviews) // _REVIEWS_PER_PAIR
        df = sum(np.bincount(part.term, minlength=len(numbers.parts)) for part in parts)
        is_kept = (df >= least) | np.isin(
            numbers.parts[:, 1], [_PLAIN, _NEGATED, _TAKEN, _BASE_ROW]
        )
        self._terms = _name_terms(numbers.parts[is_kept], counted)
        # The terms that are not kept share one last number.
        kept = np.where(is_kept, is_kept.cumsum() - 1, len(self._terms)).astype(np.int32)
        self._uses = [part._replace(term=gather(kept, part.term)) for part in parts]

    def terms(self, is_used: np.ndarray) -> pl.DataFrame:
        """The rows of sql/adapt/contexts.sql, from the reviews that `is_used` marks."""
        is_positive, weight = pl.col("is_positive"), pl.col("weight")
        share = self._reviews.filter(is_used).select(weight.dot(is_positive) / weight.sum()).item()
        odds = pl.col("item_log_odds").exp() * share / (1 - share)
        reviews = self._reviews.select(
            is_positive,
            ~is_positive.alias("is_negative"),
            weight,
            positive=weight * is_positive,
            squares=weight**2,
            by_item=odds / (1 + odds) * weight,
            count_texts=pl.col("text_hash").is_first_distinct(),
        )
        values = reviews.cast(pl.Float64).fill_null(0).to_numpy() * is_used[:, None]
        sums = np.zeros((len(self._terms) + 1, len(_SUMS)))
        for uses in self._uses:
            _add_up(uses, np.ascontiguousarray(values), sums)
        terms = self._terms.hstack(pl.DataFrame(sums[:-1], _SUMS, orient="row"))
        terms = terms.cast({cs.matches("^(tf|df|count)_"): pl.Int64})
        terms = database.run("adapt/contexts", uses=terms)
        sizes = class_sizes(self._reviews["is_positive"].filter(is_used))
        return database.run("adapt/delta_tf_idf", words=terms, **sizes)


@kernel
def _add_up(uses: _Uses, reviews: np.ndarray, sums: np.ndarray) -> None:
    """Add each use to its term's `_SUMS`."""
    for use in range(len(uses.term)):
        term, review = np.uint64(uses.term[use]), np.uint64(uses.review[use])
        for column in range(7):
            sums[term, column] += reviews[review, column]
        has_company = not np.isnan(uses.company[use])
        company = uses.company[use] if has_company else 0.0
        for side in range(2):
            sums[term, 7 + side] += reviews[review, side] * uses.tf[use]
            sums[term, 9 + side] += reviews[review, side] * company
            sums[term, 11 + side] += reviews[review, side] * has_company


def _find_uses(
    calculator: Calculator,
    counted: Counted,
    tags: np.ndarray,
    numbers: _TermNumbers,
    tokens: Tokens,
) -> tuple[_Uses, np.ndarray]:
    """The uses in some reviews, and each review's score."""
    stream, matches = tokens.stream, calculator.matches(tokens)
    word, kind = gather(counted.number, stream.ids), token_kinds(tokens, counted)
    is_rated = np.zeros(len(word), bool)
    is_rated[matches.start] = True
    form = np.full(len(word), _PLAIN, np.int32)
    form[matches.token_shifters & Shifter.NEGATION != 0] = _NEGATED
    is_shifter = matches.token_marks & _SHIFTING != 0
    form[is_shifter | _in_phrases(matches)] = _TAKEN
    single = np.flatnonzero((word != NO_WORD) & ((kind != Kind.GRAMMAR) | is_rated))

    tag = np.where((word == NO_WORD) | (kind == Kind.NAME), -1, gather(tags, stream.ids))
    is_plain = matches.token_shifters & Shifter.NEGATION == 0
    is_pair = _IS_PHRASE[tag[:-1], tag[1:]] & (np.diff(stream.sentences) == 0)
    pair = np.flatnonzero(is_pair)
    adjective, noun = _descriptions(tag, stream.sentences, ~is_shifter)
    said_of = _SAID_OF - 2 * word[noun] - ~is_plain[adjective]

    # The counts speak for a base row of one word, unless it is a NOT row.
    rows = np.flatnonzero((matches.length > 1) | matches.is_negated)
    at = np.concatenate([single, pair, adjective, matches.start[rows]])
    seconds = form[single], word[pair + 1], said_of, np.full(len(rows), _BASE_ROW)
    terms = numbers.of(
        np.concatenate([word[at[: len(at) - len(rows)]], matches.row[rows]], dtype=np.int32),
        np.concatenate(seconds, dtype=np.int32),
    )
    reviews = tokens.rows.take(stream.reviews().take(at))
    return _by_review(terms, reviews, _company(matches, at), len(numbers.parts)), matches.scores


@kernel
def _descriptions(tags: np.ndarray, sentences: np.ndarray, is_free: np.ndarray) -> np.ndarray:
    """Adjectives and their nouns: "long battery life", "the wait was long", "espera larga"."""
    found, count = np.empty((2, len(tags)), np.int64), 0
    # At the end of a clause, the tagger takes many an adjective for an adverb.
    is_last = np.append(tags[1:] < 0, True)
    # Where adjectives go before their nouns, "a bit pricey" says nothing of a bit.
    count_after = ((tags[:-1] == _NOUN) & (tags[1:] == _ADJ)).sum()
    may_follow = 3 * count_after >= ((tags[:-1] == _ADJ) & (tags[1:] == _NOUN)).sum()
    for at in np.flatnonzero(((tags == _ADJ) | (tags == _ADV) & is_last) & is_free):
        noun = at
        while noun + 1 < len(tags) and tags[noun + 1] == _NOUN:
            noun += 1
        if noun == at or sentences[noun] != sentences[at]:
            noun = at - 1
            while noun > 0 and at - noun <= _MAX_LINKING_WORDS and _ADV <= tags[noun] <= _AUX:
                noun -= 1
            if noun == at - 1 and not may_follow:
                continue
        if noun >= 0 and tags[noun] == _NOUN and is_free[noun] and sentences[noun] == sentences[at]:
            found[0, count], found[1, count] = at, noun
            count += 1
    return found[:, :count]


@kernel
def _by_review(terms: np.ndarray, reviews: np.ndarray, company: np.ndarray, size: int) -> _Uses:
    """One entry for a term's uses in a run of the same review, with their mean company."""
    latest, place, count = np.full(size, -1, np.int32), np.empty(len(terms), np.int32), 0
    for at in range(len(terms)):
        before = latest[terms[at]]
        if before >= 0 and reviews[before] == reviews[at]:
            place[at] = place[before]
        else:
            place[at], latest[terms[at]], count = count, at, count + 1
    uses = _Uses(
        np.empty(count, np.int32),
        np.empty(count, np.int32),
        np.zeros(count, np.int32),
        np.zeros(count, np.float32),
    )
    with_company = np.zeros(count, np.float32)
    for at in range(len(terms)):
        use = place[at]
        uses.term[use], uses.review[use] = terms[at], reviews[at]
        uses.tf[use] += 1
        if not np.isnan(company[at]):
            uses.company[use] += company[at]
            with_company[use] += 1
    uses.company[:] /= with_company
    return uses


def _in_phrases(matches: Matches) -> np.ndarray:
    is_long = matches.length > 1
    edges = np.zeros(len(matches.tokens.stream.ids) + 1, np.int8)
    edges[matches.start[is_long]] += 1
    edges[(matches.start + matches.length)[is_long]] -= 1
    return edges[:-1].cumsum() > 0


def _company(matches: Matches, at: np.ndarray) -> np.ndarray:
    """For the tokens `at`, the share of praise among the other matches in the sentence, if any."""
    sentences = matches.tokens.stream.sentences
    others = []
    for is_counted in (matches.value > 0, matches.value != 0):
        own = matches.start[is_counted]
        by_sentence = np.bincount(sentences[own], minlength=sentences.max(initial=0) + 1)
        count = gather(by_sentence.astype(np.float32), sentences)
        count[own] -= 1
        others.append(count.take(at))
    with np.errstate(invalid="ignore"):
        return others[0] / others[1]


def _name_terms(parts: np.ndarray, counted: Counted) -> pl.DataFrame:
    """Each term's `form`, with its words or its row of the base."""
    first, second = pl.Series(parts[:, 0]), pl.Series(parts[:, 1])
    is_row = second == _BASE_ROW
    other = second.zip_with(second > _SAID_OF, (_SAID_OF - second) // 2)
    next_words = counted.words.select(next_key="key", next_pos="pos")
    return (
        counted.words.select(pl.exclude("term").gather(first.set(is_row, None)))
        .hstack(next_words.select(pl.all().gather(other.set(other < 0, None))))
        .with_columns(
            base_row=pl.when(is_row).then(first.cast(pl.UInt32)).otherwise("base_row"),
            form=second.zip_with(
                second > _SAID_OF, _SAID_OF - (_SAID_OF - second) % 2
            ).replace_strict(_FORMS, default="phrase"),
        )
    )
