"""The calculator's matches, as opinions that may judge a target. An event is an opinion too."""

from dataclasses import replace
from enum import auto
from functools import lru_cache

import numpy as np
import polars as pl

from lexadapt.lexicon.rules import switched_off
from lexadapt.lexicon.terms import NEGATED
from lexadapt.mentions.lists import (
    ADDED,
    PLAIN_VALUE,
    SCALE,
    USERS_OWN,
    listed_words,
    unproven,
    with_words,
)
from lexadapt.mentions.words import Text
from lexadapt.runtime.kernels import inner_kernel, kernel
from lexadapt.scoring.calculator import Calculator
from lexadapt.scoring.marks import Bits, Mark
from lexadapt.scoring.matches import Matches
from lexadapt.scoring.phrases import NONE
from lexadapt.scoring.shifters import Shifter
from lexadapt.scoring.units import Units


class Nature(Bits):
    DESCRIPTIVE = auto()  # "small", "near": an opinion only of the thing it is said of.
    EVENT = auto()  # Something happened, or failed to.
    WHOLE = auto()  # An event whose own words tell it all: "took my money".
    DOUBTFUL = auto()  # An event that may be harmless: "lost ten pounds".
    NOUN_CUE = auto()  # As a noun it only goes with good or bad stars.
    LIMIT = auto()  # A request or a complaint, by the tone of its review: "can't export".
    REQUEST = auto()
    DENIED = auto()
    DENYING = auto()  # It is only a negator: the "no" of "no wifi".
    CONTRASTED = auto()  # It follows a "but".
    BARE = auto()  # Its own words say nothing of the thing: "except", "Cons:".
    EXCLUSIVE = auto()  # It judges its `aim` and nothing else.
    HINT = auto()  # It is too faint to find a target.
    SILENT = auto()  # It has turned out to be no opinion.


# Places are tokens, and ranges are half open.
OPINION = np.dtype(
    [
        ("value", "f8"),  # What it says of most things, from about -5 to 5.
        ("start", "i4"),
        ("end", "i4"),
        ("quote_start", "i4"),  # With the words that turn it or strengthen it.
        ("quote_end", "i4"),
        ("said_start", "i4"),  # The words that say what is the matter.
        ("said_end", "i4"),
        ("review", "i4"),
        ("aim", "i4"),  # The target that grammar gives it, or `NONE`.
        ("sense", "i4"),  # Its row of `OpinionReader.senses`.
        ("nature", "i4"),
        ("turn", "i4"),  # -1 where a negator or a wish has turned it round, else 1.
    ]
)
_ROW = np.dtype([("factor", "f8"), ("sign", "i4"), ("sense", "i4"), ("nature", "i4")])

_DESCRIPTIVE = 2.0  # An added word that is weaker than this only describes.
_LEARNED_COMPLAINT = -3.0
# These rules weigh one part of a review against another, and a mention stands alone.
_UNWEIGHTED = ("contrast", "sentence-weights", "negative-weight", "repeats")
_MAX_SHIFTER_DISTANCE, _MAX_TO_DESCRIPTION = 8, 3
# The shifters that change an opinion's side, and the marks of their causes before and after it.
_CAUSES = np.array(
    [
        (Shifter.NEGATION, Mark.NEGATOR, Mark.TRAILING_NEGATOR | Mark.CLOSING_NEGATOR),
        (Shifter.WISH, Mark.WISH, Mark.TRAILING_WISH),
        (Shifter.REMEDY, Mark.REMEDY, Mark.TRAILING_REMEDY),
    ]
)
_TURNING = Shifter.NEGATION | Shifter.WISH | Shifter.REMEDY
_UNREAL = _TURNING | Shifter.QUESTION | Shifter.IRREALIS | Shifter.NAME
_HAPPENING = Nature.EVENT | Nature.DOUBTFUL


class OpinionReader:
    """A calculator that also knows the words which judge a thing but not a whole review.

    `senses[sense, thing]` is a word's value when said of one of `things`, or NaN for its usual one.
    """

    def __init__(self, calculator: Calculator) -> None:
        lexicon = calculator.lexicon
        unit, words = lexicon.scale / SCALE, listed_words(lexicon)
        table = with_words(lexicon, words)
        rules = switched_off(calculator.rules, _UNWEIGHTED)
        self.calculator = Calculator(replace(lexicon, table=table), rules)

        pairs = words.drop_nulls("thing").unique(["term", "thing"], keep="last")
        terms, self.things = pairs["term"].unique().sort(), tuple(pairs["thing"].unique().sort())
        self.senses = np.full((len(terms) + 1, len(self.things) + 1), np.nan)
        places = (pairs[name].rank("dense").to_numpy() for name in ("term", "thing"))
        self.senses[*places] = pairs["polarity"].to_numpy() / unit

        term, polarity, event = pl.col("term"), pl.col("polarity"), pl.col("event")

        def is_in(rows: pl.DataFrame) -> pl.Expr:
            return term.is_in(rows["term"].implode())

        is_added, is_unproven = pl.col("source").eq_missing(ADDED), unproven(lexicon)
        has_value = ~is_added | is_in(words.filter(pl.col("thing").is_null()))
        is_descriptive = (is_added & (polarity.abs() < _DESCRIPTIVE * unit)) | ~has_value
        is_descriptive |= is_unproven | is_in(pairs.filter(source=ADDED)) & ~USERS_OWN
        natures = {
            Nature.DESCRIPTIVE: is_descriptive,
            Nature.EVENT: event.is_in(["sure", "doubtful"]) & (polarity < 0),
            Nature.DOUBTFUL: (event == "doubtful") & ~USERS_OWN,
            Nature.BARE: event == "verdict",
            Nature.NOUN_CUE: is_unproven & (polarity > _LEARNED_COMPLAINT * unit),
        }
        numbers = pl.int_range(1, len(terms) + 1, eager=True)
        sense = term.replace_strict(terms, numbers, default=0, return_dtype=pl.Int32)
        named = words.drop_nulls("event").unique("term", keep="first").select(term, event)
        rows = table.join(named, on="term", how="left", maintain_order="left").select(
            factor=has_value / unit,
            sign=polarity.sign() * (1 - 2 * term.str.starts_with(NEGATED)),
            sense=sense * (is_in(pairs.filter(USERS_OWN)) | ~USERS_OWN),
            nature=pl.sum_horizontal(int(nature) * holds for nature, holds in natures.items()),
        )
        self._rows = rows.to_numpy(structured=True).astype(_ROW)

    def opinions(self, matches: Matches) -> np.ndarray:
        """The `OPINION`s, in text order."""
        uses = matches.review, matches.start, matches.length, matches.row, matches.shifters
        return _read(*uses, matches.value, self._rows, matches.units)


load_reader = lru_cache(maxsize=8)(OpinionReader)


@kernel
def _read(
    reviews: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    numbers: np.ndarray,
    shifters: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    units: Units,
) -> np.ndarray:
    opinions, count, unit = np.empty(len(starts), OPINION), 0, 0
    unit_starts, unit_ends, marks = units.start, units.end, units.marks
    for match in range(len(starts)):
        start, row, shifted = starts[match], rows[numbers[match]], shifters[match]
        while unit_starts[unit + 1] <= start:
            unit += 1
        value = values[match]
        if shifted & _UNREAL == Shifter.QUESTION and row["nature"] & _HAPPENING == Nature.EVENT:
            value = -PLAIN_VALUE / row["factor"]  # "My flight was cancelled, can you help?"
        if value == 0 or (row["nature"] & Nature.NOUN_CUE and marks[unit] & Mark.NOUN):
            continue
        first, end = unit, start + lengths[match]
        is_denying = marks[unit] & Mark.NEGATOR != 0 and lengths[match] == 1
        is_denied = shifted & Shifter.NEGATION != 0 or marks[unit] & Mark.HOLDS_NEGATOR != 0
        own, count = opinions[count], count + 1
        own["start"] = own["said_start"] = start
        own["end"] = own["said_end"] = end
        own["value"], own["turn"] = value * row["factor"], np.sign(value) * row["sign"]
        if is_denied and marks[unit] & Mark.NOUN:  # "No side effects", "no lift"
            own["value"] = np.sign(value) * max(abs(own["value"]), PLAIN_VALUE)
        own["review"], own["aim"] = reviews[match], NONE
        own["sense"] = row["sense"]
        own["nature"] = (
            row["nature"]
            | Nature.WHOLE * (row["nature"] & _HAPPENING == Nature.EVENT and lengths[match] > 1)
            | Nature.DENIED * is_denied
            | Nature.DENYING * is_denying
            | Nature.CONTRASTED * (shifted & (Shifter.CONTRAST | Shifter.CONCESSION) != 0)
        )
        for cause in range(len(_CAUSES) if shifted & _TURNING else 0):
            shifter, leading, trailing = _CAUSES[cause, 0], _CAUSES[cause, 1], _CAUSES[cause, 2]
            if shifted & shifter and not marks[unit] & (leading | trailing):
                before = _nearest(unit_starts, marks, unit, -1, leading)
                after = _nearest(unit_starts, marks, unit, 1, trailing) if before == unit else unit
                first, end = min(first, before), max(end, unit_ends[after])
        while (
            unit - first < _MAX_SHIFTER_DISTANCE
            and not marks[first] & Mark.SENTENCE_START
            and unit_ends[first - 1] == unit_starts[first]
            and marks[first - 1] & Mark.INTENSIFIES_NEXT
        ):
            first -= 1
        own["quote_start"], own["quote_end"] = unit_starts[first], end
        # "Doesn't show the basic facts" does not deny that they are basic.
        is_far = is_denied and start - unit_starts[first] > _MAX_TO_DESCRIPTION
        count -= (
            is_far and row["nature"] & (Nature.DESCRIPTIVE | Nature.EVENT) != 0 and own["value"] > 0
        )
    return opinions[:count]


@inner_kernel
def _nearest(starts: np.ndarray, marks: np.ndarray, unit: int, step: int, mark: int) -> int:
    """The nearest unit on one side that has the mark, or `unit` if there is none close by."""
    other = unit
    while not marks[max(other, other + step)] & Mark.SENTENCE_START:
        other += step
        if abs(starts[other] - starts[unit]) > _MAX_SHIFTER_DISTANCE:
            break
        if marks[other] & mark:
            return other
    return unit


@inner_kernel
def begin(new: np.void, start: int, end: int, review: int) -> None:
    """Make `new` an opinion that says nothing yet."""
    new["start"] = new["quote_start"] = start
    new["end"] = new["quote_end"] = new["said_start"] = new["said_end"] = end
    new["value"], new["review"], new["aim"] = 0.0, review, NONE
    new["sense"], new["nature"], new["turn"] = 0, 0, 1


@inner_kernel
def silence(opinions: np.ndarray, text: Text, start: int, end: int) -> None:
    for at in range(start, end):
        if text.opinion_at[at] != NONE:
            opinions[text.opinion_at[at]]["nature"] |= Nature.SILENT
