"""A scorer's constants. Every default here switches its rule off."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.file import Lexicon, renamed
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.resources import DATA

SCORERS = ("socal", "average")

# What users can switch off, and the rules that go back to their defaults when they do.
SWITCHES = {
    "phrases": ["phrases"],
    "negation": ["negation_reach"],
    "intensifiers": ["intensifiers"],
    "capitals": ["capitals"],
    "exclamation": ["exclamation"],
    "contrast": ["contrast", "before_contrast", "concession"],
    "irrealis": [
        "irrealis",
        "negated_irrealis",
        "wish",
        "counterfactual",
        "questions",
        "quotations",
    ],
    "questions": ["questions"],
    "quotations": ["quotations"],
    "negative-weight": ["negative_weight"],
    "repeats": ["repeat_decay"],
    "names": ["names"],
    "sentence-weights": ["title", "closing", "short_sentence", "reviewed_thing", "narrative"],
    "extensions": ["extensions"],
}


@dataclass(frozen=True)
class Rules:
    # Which terms of several words match: none, or the longest at each place.
    phrases: Literal["none", "longest"] = "none"
    # A word with no row for its tag takes its adjective row, in case the tagger slipped.
    adjective_fallback: bool = False

    # Off, only the paper's markers act: negators, irrealis, contrast, concession and boundaries.
    extensions: bool = False

    intensifiers: bool = False
    # A lexicon's own terms and percentages, laid over its language's list.
    own_intensifiers: dict[str, float] = field(default_factory=dict)
    intensifying_endings: dict[str, float] = field(default_factory=dict)

    # Within `negation_reach` tokens after a negator, a value is multiplied by `negation_factor`
    # and moved `negation_shift` toward the other pole (on a scale of 5). Praise ends at or below
    # the ceiling, and a complaint at or above the floor, unless it is an adjective of -5: "not
    # terrible" is still no praise. Neither ends further past 0 than the limit.
    negation_reach: int = 0
    negation_factor: float = 1.0
    negation_shift: float = 0.0
    negation_ceiling: float = float("inf")
    negation_floor: float = -1e9
    negation_limit: float = 1e9
    negating: float = 1.0  # On a negator's own row, where it negates a rated word.
    negation_reach_back: int = 0  # For a negator that follows its verb.
    comparative_endings: Sequence[str] = ()

    # Weights on a term that is in capitals, in an exclamation, after "but", and so on.
    capitals: float = 1.0
    exclamation: float = 1.0
    contrast: float = 1.0
    before_contrast: float = 1.0
    concession: float = 1.0
    irrealis: float = 1.0
    negated_irrealis: float = 1.0  # "I would not enjoy it" is a verdict; "I would" is not.
    irrealis_moods: Sequence[str] = ()
    comparison: float = 1.0  # "Never slept better."
    remedy: float = 1.0  # On a complaint that was put right.
    wish: float = 1.0  # On praise that is wished or asked for.
    counterfactual: float = 1.0  # On praise that hangs on "if it were".
    names: float = 1.0
    capitalised_nouns: bool = False  # A capital on a noun is then no sign of a name.
    questions: float = 1.0
    quotations: float = 1.0
    title: float = 1.0  # A short first sentence with more after it.
    closing: float = 1.0  # The sentences that start in a review's last quarter.
    short_sentence: float = 1.0
    reviewed_thing: float = 1.0  # A sentence that names the thing reviewed.
    narrative: float = 1.0  # On a complaint in a sentence about "him" or "her": often a plot.
    negative_weight: float = 1.0
    # Cues count in full in a review with so many opinions, and in proportion in one with fewer.
    opinions_for_cues: int = 1
    # The nth use of a term in a review weighs n ** -repeat_decay.
    repeat_decay: float = 0.0

    # The sum is divided by (length + length_offset) ** length_power. "terms" leaves out repeats,
    # and "opinions" the cues.
    length: Literal["matches", "terms", "opinions", "tokens"] = "matches"
    length_offset: float = 0.0
    length_power: float = 1.0
    # A review without a polar word is negative, not undecided.
    zero_is_negative: bool = False


def check_choices(scorer: str | None, without: Sequence[str]) -> None:
    if scorer not in (None, *SCORERS):
        raise InputError(f"Unknown scorer {scorer!r}. Choose from {', '.join(SCORERS)}.")
    if unknown := [name for name in without if name not in SWITCHES]:
        raise InputError(f"Cannot switch off {unknown[0]!r}. Choose from {', '.join(SWITCHES)}.")


def load_rules(lexicon: Lexicon, scorer: str | None = None, without: Sequence[str] = ()) -> Rules:
    """The scorer's rules for the lexicon's language, less those switched off."""
    scorer = scorer or lexicon.scorer
    check_choices(scorer, without)
    tables = [scorer]
    if scorer == "socal" and "extensions" not in without:
        tables.append("extensions")
    values: dict[str, Any] = {}
    for path in filter(
        None, (DATA / "scorers.toml", load_pack(lexicon.language).file("rules.toml"))
    ):
        listed = tomllib.loads(path.read_text(encoding="utf-8"))
        for table in tables:
            values |= renamed(listed.get(table, {}))
    if scorer == lexicon.scorer:
        values = dict(lexicon.rules) if lexicon.is_fitted else values | lexicon.rules
    return switched_off(Rules(**values), without)


def switched_off(rules: Rules, switches: Sequence[str]) -> Rules:
    defaults = {rule: getattr(Rules, rule) for name in switches for rule in SWITCHES[name]}
    return replace(rules, **defaults)
