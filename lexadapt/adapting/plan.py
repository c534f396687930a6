"""From the summary of all reviews to the few that must be read again, and on to a lexicon."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import polars as pl

from lexadapt.adapting.recency import Recency
from lexadapt.adapting.sample import CLASS, MIN_PER_CLASS, Sample, draw_sample
from lexadapt.adapting.settings import Settings, has_words
from lexadapt.adapting.summary import Summary
from lexadapt.adapting.totals import Totals
from lexadapt.lexicon.file import Lexicon
from lexadapt.runtime.errors import InputError
from lexadapt.text.tagging.tokens import Tokens

# With no word rated beforehand, fewer reviews give a lexicon that is little better than chance.
# Nor are fewer worth a fit where they are strays among the reviews of other languages.
RAISED_MIN_PER_CLASS = 50
_STRAY_SHARE = 0.01
# Much of what is taken for a minor language with no pack is slang or gibberish in another.
_MINOR_SHARE, _MINOR_MIN_PER_CLASS = 0.05, 500
# An item is taken to have this many average reviews besides its own.
_ITEM_PRIOR = 2


class TooFewLabels(InputError):
    """A language does not have enough reviews to adapt to."""


@dataclass(frozen=True)
class Plan:
    settings: Settings
    language: str
    totals: Totals
    reviews: pl.DataFrame  # The sample.

    @property
    def text_hashes(self) -> pl.Series:
        """Those of the texts that `adapt` needs."""
        return self.reviews["text_hash"].unique(maintain_order=True)

    def adapt(
        self,
        hashes: pl.Series,
        tokens: Iterable[Tokens],
        tagger: str = "builtin",
        previous: Lexicon | None = None,
    ) -> Lexicon:
        """`tokens.rows` point into `hashes`. Repeats and reviews that are not needed do no harm.

        A fit starts from the `previous` one's solution, which changes only how long it takes.
        """
        # Here and not above, so that summarising loads no solver.
        from lexadapt.adapting.fit import adapt_by_fit
        from lexadapt.adapting.paper import adapt_by_rule

        sample = Sample.of(self.reviews, hashes, tokens, self.language)
        _require_reviews(sample.reviews, MIN_PER_CLASS, self.language)
        base = self.settings.base_for(self.language)
        if self.settings.method == "fit":
            lexicon = adapt_by_fit(base, self.totals, sample, previous)
        else:
            lexicon = adapt_by_rule(base, self.settings, self.totals, sample)
        return replace(lexicon, tagger=tagger)


def plan_adapting(summary: Summary, settings: Settings, language: str) -> Plan:
    if not settings.has_base(language):
        raise TooFewLabels(f"There is no {settings.base} lexicon for {language} to start from.")
    knows_words = has_words(settings.base_for(language))
    can_guess = knows_words and settings.method == "fit"
    is_usable = pl.lit(can_guess) | ~pl.col("is_unrated")
    reviews = summary.reviews.filter(is_usable, language=language)
    every_day = summary.days.filter(is_usable)
    days = every_day.filter(language=language, is_held_out=False)
    share = int(days["size"].sum()) / max(int(every_day["size"].sum()), 1)
    least = MIN_PER_CLASS if knows_words and share >= _STRAY_SHARE else RAISED_MIN_PER_CLASS
    if not knows_words and share < _MINOR_SHARE:
        least = _MINOR_MIN_PER_CLASS
    _require_reviews(reviews, least, language)

    recency = Recency.of(days, settings.half_life_days)
    counts = summary.words.filter(language=language)
    totals = Totals(counts, summary.class_sizes(language), recency, settings.word_index(language))
    weight = recency.weight(pl.col("date")).alias("weight")
    sample = draw_sample(reviews.with_columns(weight))
    items = summary.items.filter(language=language).drop("language")
    return Plan(settings, language, totals, _place(sample, days.with_columns(weight), items))


def _place(sample: pl.DataFrame, days: pl.DataFrame, items: pl.DataFrame) -> pl.DataFrame:
    """Add what the other reviews say of each sampled one.

    `class_share` is its class's share of them all. `item_log_odds` is how much likelier its item's
    other reviews are to be positive than reviews at large.
    """
    is_positive, size = pl.col("is_positive"), pl.col("size")
    classes = (
        days.group_by(CLASS)
        .agg(class_share=size.dot("weight"))
        .with_columns((pl.col("class_share") / pl.col("class_share").sum()).round(6))
    )
    usual = days.drop_nulls("is_positive").select(size.dot(is_positive) / size.sum()).item()
    positive = pl.col("positive") - is_positive.fill_null(False) + _ITEM_PRIOR * usual
    negative = size - is_positive.is_not_null() + _ITEM_PRIOR - positive
    log_odds = (positive / negative * (1 - usual) / usual).log()
    return (
        sample.join(classes, CLASS, nulls_equal=True, maintain_order="left")
        .join(items, "item", "left", maintain_order="left")
        .with_columns(item_log_odds=pl.when(log_odds.is_finite()).then(log_odds).otherwise(0.0))
        .drop("positive", "size")
    )


def _require_reviews(reviews: pl.DataFrame, least: int, language: str) -> None:
    positive, negative, unrated = (
        reviews.filter(is_own)["text_hash"].n_unique()
        for is_own in (pl.col("is_positive"), ~pl.col("is_positive"), pl.col("is_unrated"))
    )
    if min(positive, negative) >= least or unrated >= 2 * least:
        return
    if not positive + negative:
        raise TooFewLabels(
            f"Too few reviews: {unrated:,} distinct ones in {language}, and none has a rating. "
            f"Adapting needs at least {2 * least}."
            if unrated
            else "No review has a rating or a label to learn from. "
            "Name the column with --rating or --label; 3-star reviews have no label."
        )
    if not positive or not negative:
        raise TooFewLabels(
            f"Only one class: every labelled review in {language} is "
            f"{'positive' if positive else 'negative'}. "
            f"Adapting needs at least {least} positive and {least} negative ones."
        )
    raise TooFewLabels(
        f"Too few labels: {positive:,} positive and {negative:,} negative distinct reviews "
        f"in {language}. Adapting needs at least {least} of each."
    )
