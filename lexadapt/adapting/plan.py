"""From the summary of all reviews to the few that must be read again, and on to a lexicon."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import polars as pl

from lexadapt.adapting.candidates import choose_witnesses
from lexadapt.adapting.recency import Recency
from lexadapt.adapting.sample import Sample, draw_sample
from lexadapt.adapting.settings import Settings
from lexadapt.adapting.summary import Summary
from lexadapt.adapting.totals import Totals
from lexadapt.lexicon.file import Lexicon
from lexadapt.runtime.errors import InputError
from lexadapt.text.tagging.tokens import Tokens

MIN_PER_CLASS = 10
# With no word rated beforehand, fewer reviews give a lexicon that is little better than chance.
# Nor are fewer worth a fit where they are strays among the reviews of other languages.
RAISED_MIN_PER_CLASS = 50
_STRAY_SHARE = 0.01
# An item is taken to have this many average reviews besides its own.
_ITEM_PRIOR = 2


class TooFewLabels(InputError):
    """A language does not have enough labelled reviews to adapt to."""


@dataclass(frozen=True)
class Plan:
    settings: Settings
    language: str
    totals: Totals
    reviews: pl.DataFrame  # The sample.

    @property
    def keys(self) -> pl.Series:
        """The keys of the texts that `adapt` needs."""
        return self.reviews["key"].unique(maintain_order=True)

    def adapt(self, keys: pl.Series, tokens: Iterable[Tokens], tagger: str = "builtin") -> Lexicon:
        """`tokens.rows` point into `keys`. Repeats and reviews that are not needed do no harm."""
        # Here and not above, so that summarising loads no solver.
        from lexadapt.adapting.fit import adapt_by_fit
        from lexadapt.adapting.paper import adapt_by_rule

        sample = Sample.of(self.reviews, keys, tokens, self.language)
        _require_labels(sample.reviews, MIN_PER_CLASS, self.language)
        base = self.settings.base_for(self.language)
        if self.settings.method == "fit":
            lexicon = adapt_by_fit(base, self.totals, sample)
        else:
            lexicon = adapt_by_rule(base, self.settings, self.totals, sample)
        return replace(lexicon, tagger=tagger)


def plan_adapting(summary: Summary, settings: Settings, language: str) -> Plan:
    if not settings.has_base(language):
        raise TooFewLabels(f"There is no {settings.base} lexicon for {language} to start from.")
    reviews = summary.reviews.filter(language=language, is_held_out=False)
    index = settings.word_index(language)
    has_words = index.base_rows["term"].str.contains(r"\pL{3}").any()  # And not just emoji.
    is_stray = len(reviews) < _STRAY_SHARE * len(summary.reviews)
    least = MIN_PER_CLASS if has_words and not is_stray else RAISED_MIN_PER_CLASS
    _require_labels(reviews, least, language)

    recency = Recency.of(reviews["date"], settings.half_life_days)
    counts = summary.words.filter(language=language)
    totals = Totals(counts, summary.class_sizes(language), recency, index)
    reviews = reviews.with_columns(weight=recency.weight(pl.col("date")))
    witnesses = pl.Series("key", [], pl.UInt64)
    if settings.method == "fit":
        witnesses = choose_witnesses(totals, draw_sample(reviews, witnesses)["key"])
    return Plan(settings, language, totals, _place(draw_sample(reviews, witnesses), reviews))


def _place(sample: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame:
    """Add what the other reviews say of each sampled one.

    `class_share` is its class's share of them all. `item_log_odds` is how much likelier its item's
    other reviews are to be positive than reviews at large.
    """
    is_positive, weight = pl.col("is_positive"), pl.col("weight")
    classes = reviews.group_by(is_positive).agg(
        class_share=(weight.sum() / reviews["weight"].sum()).round(6)
    )
    items = reviews.group_by("item").agg(positive=is_positive.sum(), size=is_positive.count())
    usual = reviews.select(is_positive.mean()).item()
    positive = pl.col("positive") - is_positive.fill_null(False) + _ITEM_PRIOR * usual
    negative = pl.col("size") - is_positive.is_not_null() + _ITEM_PRIOR - positive
    return (
        sample.join(classes, "is_positive", nulls_equal=True, maintain_order="left")
        .join(items, "item", "left", maintain_order="left")
        .with_columns(item_log_odds=(positive / negative * (1 - usual) / usual).log().fill_null(0))
        .drop("positive", "size")
    )


def _require_labels(reviews: pl.DataFrame, least: int, language: str) -> None:
    positive, negative = (
        reviews["key"].filter(reviews["is_positive"] == side).n_unique() for side in (True, False)
    )
    if not positive + negative:
        raise TooFewLabels(
            "No review has a rating or a label to learn from. "
            "Name the column with --rating or --label; 3-star reviews have no label."
        )
    if not positive or not negative:
        raise TooFewLabels(
            f"Only one class: every labelled review in {language} is "
            f"{'positive' if positive else 'negative'}. "
            f"Adapting needs at least {least} positive and {least} negative ones."
        )
    if min(positive, negative) < least:
        raise TooFewLabels(
            f"Too few labels: {positive:,} positive and {negative:,} negative distinct reviews "
            f"in {language}. Adapting needs at least {least} of each."
        )
