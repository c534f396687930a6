"""What the sample shows of each term's uses: negated or not, in what company, for which item."""

from functools import partial

import numpy as np
import polars as pl

from lexadapt.adapting.counts import class_sizes
from lexadapt.adapting.sample import Sample
from lexadapt.adapting.words import GRAMMAR, NAME, NO_WORD, Counted, WordIndex, token_kinds
from lexadapt.runtime import database
from lexadapt.runtime.parallel import map_ordered
from lexadapt.scoring.calculator import Calculator
from lexadapt.scoring.marks import Mark
from lexadapt.scoring.matches import Matches
from lexadapt.scoring.shifters import Shifter
from lexadapt.text.tagging.tokens import Tokens

# A use is two numbers: a word and the word after it, or a word and one of these.
# `_TAKEN` is a use as a shifter or in a row of the base, and `_BASE_ROW` follows a row's number.
_PLAIN, _NEGATED, _TAKEN, _BASE_ROW = -1, -2, -3, -4
_FORMS = {_PLAIN: "word", _NEGATED: "negated", _TAKEN: "taken", _BASE_ROW: "row"}
_SHIFTING = -Mark.NEGATOR & ~Mark.NO_NAME & ~Mark.SWEEPING & ~Mark.UNREAL & ~Mark.ALTERNATIVE
# The tags that a learned phrase may have, so that it reads as one: "flat screen", "end up".
_SHAPES = {
    "ADJ": ["NOUN"],
    "ADP": ["NOUN"],
    "ADV": ["ADJ"],
    "NOUN": ["ADJ", "NOUN"],
    "VERB": ["ADJ", "ADP", "NOUN"],
    "X": ["X"],
}
_TAGS = (*_SHAPES, "any other")
_IS_SHAPE = np.array([[b in _SHAPES.get(a, ()) for b in _TAGS] for a in _TAGS])
_REVIEWS_PER_PAIR = 8_000


class Contexts:
    """The uses are found once, without labels. Any part of the sample can then be asked about."""

    def __init__(self, sample: Sample, calculator: Calculator, index: WordIndex) -> None:
        counted = index.look_up(sample.texts)
        numbers = {tag: number for number, tag in enumerate(_TAGS)}
        tags = np.array([numbers.get(word.tag, -1) for word in sample.texts.words.values], np.int8)
        work = partial(_find_uses, calculator, counted, tags)
        parts, scores = zip(*map_ordered(work, sample.chunks()), strict=True)
        uses, self.base_scores = pl.concat(parts), np.concatenate(scores)
        terms = (
            uses.lazy().group_by("use").len("count").with_columns(_parts(pl.col("use"))).collect()
        )
        # The more reviews, the more pairs of words meet a few times by chance.
        least = 2 + len(sample.reviews) // _REVIEWS_PER_PAIR
        terms = terms.filter((pl.col("count") >= least) | (pl.col("second") < 0))
        self._uses = uses.lazy().join(terms.lazy(), on="use", how="semi").collect()
        self._terms = _name_terms(terms, counted)
        self._reviews = sample.reviews

    def terms(self, is_used: np.ndarray) -> pl.DataFrame:
        """The rows of sql/adapt/contexts.sql, from the reviews that `is_used` marks."""
        is_positive, weight = pl.col("is_positive"), pl.col("weight")
        share = self._reviews.filter(is_used).select(weight.dot(is_positive) / weight.sum()).item()
        odds = pl.col("item_log_odds").exp() * share / (1 - share)
        reviews = (
            self._reviews.with_row_index("review")
            .filter(is_used)
            .select(
                "review",
                is_positive,
                weight,
                positive=weight * is_positive,
                squares=weight**2,
                by_item=odds / (1 + odds) * weight,
            )
        )
        company = pl.col("company").cast(pl.Float64)
        sums = (
            self._uses.lazy()
            .join(reviews.lazy(), on="review")
            .with_columns(
                company_pos=pl.when(is_positive).then(company),
                company_neg=pl.when(~is_positive).then(company),
                tf_pos=pl.col("tf") * is_positive,
            )
            .group_by("use")
            .agg(
                pl.col("tf", "tf_pos", "weight", "positive", "squares", "by_item").sum(),
                pl.col("company_pos", "company_neg").mean(),
                pl.col("company_pos", "company_neg").count().name.prefix("count_"),
                df_pos=is_positive.sum(),
                df=pl.len(),
            )
            .join(self._terms.lazy(), on="use")
            .collect()
        )
        terms = database.run("adapt/contexts", uses=sums)
        sizes = class_sizes(self._reviews["is_positive"].filter(is_used))
        return database.run("adapt/delta_tf_idf", words=terms, **sizes)


def _find_uses(
    calculator: Calculator, counted: Counted, tags: np.ndarray, tokens: Tokens
) -> tuple[pl.DataFrame, np.ndarray]:
    """A row for each term of each review, and each review's score."""
    stream, matches = tokens.stream, calculator.matches(tokens)
    word, kind = counted.number.take(stream.ids), token_kinds(tokens, counted)
    is_negated = matches.token_shifters & Shifter.NEGATION != 0
    is_rated = np.zeros(len(word), bool)
    is_rated[matches.start] = True
    is_taken = (matches.token_marks & _SHIFTING != 0) | _in_phrases(matches)
    form = np.where(is_taken, _TAKEN, np.where(is_negated, _NEGATED, _PLAIN))
    single = np.flatnonzero((word != NO_WORD) & ((kind != GRAMMAR) | is_rated))

    is_free = (word != NO_WORD) & (form == _PLAIN) & ~is_rated & (kind != NAME)
    tag = np.where(is_free, tags.take(stream.ids), -1)
    pair = np.flatnonzero(_IS_SHAPE[tag[:-1], tag[1:]] & (np.diff(stream.sentences) == 0))

    # The counts speak for a base row of one word, unless it is a NOT row.
    rows = np.flatnonzero((matches.length > 1) | matches.is_negated)
    at = np.concatenate([single, pair, matches.start[rows]])
    first = np.concatenate([word[single], word[pair], matches.row[rows]]).astype(np.int64)
    second = np.concatenate([form[single], word[pair + 1], np.full(len(rows), _BASE_ROW)])
    uses = {
        "use": (first << 32) + second - _BASE_ROW,
        "review": tokens.rows[stream.reviews()[at]].astype(np.uint32),
        "company": pl.Series(_company(matches)[at], dtype=pl.Float32, nan_to_null=True),
    }
    by_review = pl.DataFrame(uses).group_by("use", "review")
    return by_review.agg(pl.col("company").mean(), tf=pl.len()), matches.scores


def _in_phrases(matches: Matches) -> np.ndarray:
    is_long = matches.length > 1
    edges = np.zeros(len(matches.tokens.stream.ids) + 1, np.int8)
    edges[matches.start[is_long]] += 1
    edges[(matches.start + matches.length)[is_long]] -= 1
    return edges[:-1].cumsum() > 0


def _company(matches: Matches) -> np.ndarray:
    """For each token, the share of praise among the other matches in its sentence, if any."""
    sentences = matches.tokens.stream.sentences
    others = []
    for is_counted in (matches.value > 0, matches.value != 0):
        own = matches.start[is_counted]
        count = np.bincount(sentences[own], minlength=sentences.max(initial=0) + 1)[sentences]
        count[own] -= 1
        others.append(count)
    praise, total = others
    return np.divide(praise, total, out=np.full(len(sentences), np.nan), where=total > 0)


def _parts(use: pl.Expr) -> list[pl.Expr]:
    return [(use // 2**32).alias("first"), (use % 2**32 + _BASE_ROW).alias("second")]


def _name_terms(terms: pl.DataFrame, counted: Counted) -> pl.DataFrame:
    """Each `use` with its `form`, and with its words or its row of the base."""
    is_row = pl.col("second") == _BASE_ROW
    rows, words = terms.filter(is_row), terms.remove(is_row)
    first = counted.table(words["first"].to_numpy())
    second = counted.table(words["second"].clip(0).to_numpy()).select("key", "pos")
    words = words.hstack(first.drop("term")).hstack(second.select(pl.all().name.prefix("next_")))
    form = pl.col("second").replace_strict(_FORMS, default="phrase")
    named = pl.concat([words, rows.with_columns(base_row="first")], how="diagonal_relaxed")
    return named.with_columns(form=form).drop("first", "second", "count")
