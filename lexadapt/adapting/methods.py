"""From summed counts and a sample of reviews to a lexicon, by any method."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from lexadapt.adapting.counts import class_sizes
from lexadapt.adapting.sample import Sample
from lexadapt.adapting.settings import Settings
from lexadapt.lexicon.file import Lexicon, load_lexicon
from lexadapt.runtime.errors import InputError
from lexadapt.text.tagging.texts import Tagging
from lexadapt.text.tagging.tokens import Tokens

MIN_PER_CLASS = 10


def choose_language(counts: pl.DataFrame, tagging: Tagging) -> str:
    """The language asked for, or else the one with the most labelled reviews."""
    sizes = (
        counts.filter(level="review")
        .group_by("language")
        .agg(size=(pl.col("df_pos") + pl.col("df_neg")).sum())
        .sort(-pl.col("size"), "language")
    )
    return tagging.language or next(iter(sizes["language"]), "en")


def adapt_lexicon(
    counts: pl.DataFrame,
    reviews: pl.DataFrame,
    tokens: Iterable[Tokens],
    settings: Settings,
    language: str,
    tagger: str = "builtin",
) -> Lexicon:
    """`reviews` is what `draw_sample` kept of those counted, and `tokens.rows` point into it."""
    # Here and not above, so that counting and sampling load no solver.
    from lexadapt.adapting.fit import adapt_by_fit
    from lexadapt.adapting.paper import adapt_by_rule

    counts = counts.filter(language=language)
    sample = Sample.of(reviews, tokens, language)
    _require_labels(sample)
    base = load_lexicon(settings.base, language)
    if settings.method == "fit":
        sizes = class_sizes(counts)
        lexicon = adapt_by_fit(base, sample, sizes["count_pos"] / sum(sizes.values()))
    else:
        lexicon = adapt_by_rule(base, settings, counts, sample)
    return replace(lexicon, tagger=tagger)


def _require_labels(sample: Sample) -> None:
    positive, negative = (
        sample.reviews.filter(label=label)["key"].n_unique() for label in ("pos", "neg")
    )
    if not positive + negative:
        raise InputError(
            "No review has a rating or a label to learn from. "
            "Name the column with --rating or --label; 3-star reviews have no label."
        )
    if not positive or not negative:
        raise InputError(
            f"Only one class: every labelled review is {'positive' if positive else 'negative'}. "
            f"Adapting needs at least {MIN_PER_CLASS} positive and {MIN_PER_CLASS} negative ones."
        )
    if min(positive, negative) < MIN_PER_CLASS:
        raise InputError(
            f"Too few labels: {positive:,} positive and {negative:,} negative distinct reviews. "
            f"Adapting needs at least {MIN_PER_CLASS} of each."
        )
