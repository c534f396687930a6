"""The calculator's matches, as opinions that may judge a target."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.rules import switched_off
from lexadapt.mentions.words import thing_numbers
from lexadapt.scoring.calculator import Calculator
from lexadapt.scoring.marks import Mark
from lexadapt.scoring.matches import Matches

_SCALE = 5.0
_USERS_OWN = pl.col("source").is_in(["pin", "edit"]).fill_null(False)
_ADDED = "aspects"
_PLAIN_OPINION = 2.0  # An added word that is weaker than this only describes.
# A fit learns what goes with good or bad stars, and much of that judges nothing: "museum", "same".
_LEARNED = ((pl.col("source") == "fit") & (pl.col("base_polarity") == 0)).fill_null(False)
_LEAST_LEARNED, _LEARNED_COMPLAINT = 1.5, -3.0
# These rules weigh one part of a review against another, and a mention stands alone.
_UNWEIGHTED = ("contrast", "sentence-weights", "negative-weight", "repeats")
_WORDS = pl.Schema(
    {"polarity": pl.String, "pos": pl.String, "terms": pl.String, "things": pl.String}
)


class Opinions(NamedTuple):
    """An entry for each opinion, in text order. `start` and `end` are tokens."""

    start: np.ndarray
    end: np.ndarray
    value: np.ndarray  # What it says of most things, from about -5 to 5.
    shifters: np.ndarray
    sense: np.ndarray  # Its row of `OpinionReader.senses`.
    turn: np.ndarray  # -1 where a negator or a wish has turned it round, else 1.
    is_descriptive: np.ndarray  # "small", "near": an opinion only of the thing it is said of.


class OpinionReader:
    """A calculator that also knows the words which judge a thing but not a whole review.

    `senses[sense, thing]` is a word's value when said of that thing, or NaN for its usual one.
    """

    def __init__(self, calculator: Calculator) -> None:
        lexicon, pack = calculator.lexicon, load_pack(calculator.lexicon.language)
        words = pl.DataFrame(pack.rows("aspects/opinions.tsv"), _WORDS).select(
            "pos",
            term=pl.col("terms").str.split(", "),
            polarity=pl.col("polarity").cast(pl.Float64),
            thing=pl.col("things").replace("", None).str.split(", "),
        )
        words = words.explode("term")
        table = _with_words(lexicon, words)
        rules = switched_off(calculator.rules, _UNWEIGHTED)
        self.calculator = Calculator(replace(lexicon, table=table), rules)

        particular, things = words.drop_nulls("thing").explode("thing"), thing_numbers(pack)
        numbers = {term: at for at, term in enumerate(sorted(set(particular["term"])), 1)}
        self.senses = np.full((len(numbers) + 1, len(things) + 1), np.nan)
        for term, thing, polarity in particular.select("term", "thing", "polarity").rows():
            self.senses[numbers[term], things[pack.fold(thing)]] = polarity

        is_added = (pl.col("source") == _ADDED).fill_null(False)
        has_usual_value = pl.col("term").is_in(
            words.filter(pl.col("thing").is_null())["term"].implode()
        )
        sense = pl.col("term").replace_strict(numbers, default=0, return_dtype=pl.Int32)
        rows = table.select(
            factor=(~is_added | has_usual_value) * _SCALE / lexicon.scale,
            sense=sense * ~_USERS_OWN,
            sign=pl.col("polarity").sign(),
            is_descriptive=(
                is_added & (pl.col("polarity").abs() < _PLAIN_OPINION * lexicon.scale / _SCALE)
            )
            | (sense > 0)
            | _LEARNED,
            is_topic=_LEARNED & (pl.col("polarity") > _LEARNED_COMPLAINT * lexicon.scale / _SCALE),
        )
        self._rows = {column.name: column.to_numpy() for column in rows}

    def opinions(self, matches: Matches) -> Opinions:
        units = matches.units
        is_noun = units.words.marks.take(units.ids.take(matches.start)) & Mark.NOUN != 0
        is_topic = is_noun & self._rows["is_topic"].take(matches.row)
        counted = np.flatnonzero((matches.value != 0) & ~is_topic)
        start, value, row = (
            each.take(counted) for each in (matches.start, matches.value, matches.row)
        )
        return Opinions(
            start.astype(np.int64),
            (start + matches.length.take(counted)).astype(np.int64),
            value * self._rows["factor"].take(row),
            matches.shifters.take(counted).astype(np.int64),
            self._rows["sense"].take(row),
            np.sign(value) * self._rows["sign"].take(row),
            self._rows["is_descriptive"].take(row),
        )


load_reader = lru_cache(maxsize=8)(OpinionReader)


def _with_words(lexicon: Lexicon, words: pl.DataFrame) -> pl.DataFrame:
    """The lexicon's rows, with `words` where it gives them no value, or a weaker one."""
    unit, polarity = lexicon.scale / _SCALE, pl.col("polarity")
    table = lexicon.table.remove(_LEARNED & (polarity.abs() < _LEAST_LEARNED * unit))
    words = (
        words.sort(pl.col("thing").is_not_null(), maintain_order=True)
        .unique("term", keep="first", maintain_order=True)
        .with_columns(polarity * unit, source=pl.lit(_ADDED))
    )
    is_weaker = (polarity / pl.col("polarity_right")).is_between(0, 1, "left")
    gives_way = ((polarity == 0) | (is_weaker & pl.col("thing").is_null())) & ~_USERS_OWN
    settled = table.join(words, on="term").remove(gives_way)
    added = words.join(settled, on="term", how="anti", maintain_order="left").drop("thing")
    # A row for another word class stays: "light" is no praise as a noun.
    is_replaced = pl.col("term").is_in(added.filter(pos="noun")["term"].implode()) | (
        pl.col("term").is_in(added["term"].implode()) & pl.col("pos").is_in(["adj", "adv", "any"])
    )
    # Of equal matches the first row wins. "My only complaint" praises a review, but not its thing.
    is_phrase = pl.col("term").str.contains("[", literal=True)
    parts = [added.filter(is_phrase), table.remove(is_replaced), added.remove(is_phrase)]
    return pl.concat(parts, how="diagonal")
