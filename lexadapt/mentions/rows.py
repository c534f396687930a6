"""From a chunk of tokens to its rows of mentions."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexadapt.mentions.constants import Costs, load_costs
from lexadapt.mentions.opinions import Opinions, load_reader
from lexadapt.mentions.pairing import Verdicts, pair
from lexadapt.mentions.quoting import Excerpts, choose_quotes
from lexadapt.mentions.sets import AspectSet
from lexadapt.mentions.targets import Targets, find_targets
from lexadapt.mentions.terms import ListedTerms, load_terms
from lexadapt.mentions.thresholds import load_thresholds
from lexadapt.mentions.words import Trait
from lexadapt.scoring.calculator import Calculator
from lexadapt.scoring.phrases import NONE
from lexadapt.scoring.units import Units
from lexadapt.text.offsets import to_code_points, token_bytes
from lexadapt.text.tagging.tokens import Tokens

SCHEMA = pl.Schema(
    {
        "row": pl.UInt32(),
        "sentence": pl.UInt32(),
        "aspect": pl.String(),
        "target": pl.String(),
        "start": pl.UInt32(),
        "end": pl.UInt32(),
        "opinion": pl.String(),
        "score": pl.Float64(),
        "sentiment": pl.String(),
        "term": pl.String(),
    }
)
_SENTIMENTS = pl.Series(["neg", "neutral", "pos"])
_MULTIPLIER = 0x2545F4914F6CDD1D


@dataclass(frozen=True)
class Unpaired:
    """A chunk's opinions and targets, before they are paired."""

    tokens: Tokens
    units: Units
    opinions: Opinions
    senses: np.ndarray
    terms: ListedTerms
    targets: Targets

    @classmethod
    def of(cls, tokens: Tokens, calculator: Calculator, aspects: AspectSet) -> "Unpaired":
        reader, terms = load_reader(calculator), load_terms(aspects, tokens.language)
        matches = reader.calculator.matches(tokens)
        opinions, units = reader.opinions(matches), matches.units
        targets = find_targets(tokens, units, opinions, terms, aspects.is_found)
        return cls(tokens, units, opinions, reader.senses, terms, targets)

    def pair(self, costs: Costs) -> Verdicts:
        return pair(self.opinions, self.targets, self.tokens.stream, self.senses, costs)


def find_mentions(
    tokens: Tokens, texts: pl.Series, calculator: Calculator, aspects: AspectSet
) -> pl.DataFrame:
    """The rows of `SCHEMA`, in text order. `row` and `tokens.rows` point into `texts`.

    `term` is the target's dictionary form, or the listed term that it is a use of.
    """
    unpaired, stream = Unpaired.of(tokens, calculator, aspects), tokens.stream
    targets, verdicts = unpaired.targets, unpaired.pair(load_costs())
    needed = load_thresholds().needed(targets.traits, aspects.is_found)
    is_judged = verdicts.praise + verdicts.blame >= needed
    balance = (is_judged * (verdicts.praise - verdicts.blame)).round(12)
    scores = np.sign(balance) * np.maximum(abs(balance).round(3), 0.001) + 0.0
    if aspects.is_found:
        chosen = np.flatnonzero((scores != 0) & (targets.traits & Trait.VAGUE == 0))
    else:
        chosen = _listed(unpaired, verdicts, scores)
    if not len(chosen):
        return SCHEMA.to_frame()

    first, end, term = (each.take(chosen) for each in (targets.start, targets.end, targets.term))
    scores, size = scores.take(chosen), len(chosen)
    signs = np.sign(scores).astype(np.int64)
    quoted, shares = (each.take(chosen, axis=0) for each in (verdicts.quoted, verdicts.shares))
    quotes = choose_quotes(
        quoted, shares, signs, unpaired.opinions, unpaired.units, stream.sentences
    )
    mention, firsts, lasts = quotes.T.copy()
    starts, ends = token_bytes(tokens, np.concatenate([first, firsts, end - 1, lasts]), texts)
    edges = np.stack([starts[: len(starts) // 2], ends[len(starts) // 2 :]])

    review = np.searchsorted(stream.offsets, first, side="right") - 1
    row = tokens.rows.take(review)
    points = to_code_points(texts, np.tile(row, 2), edges[:, :size].ravel())
    excerpts = Excerpts(texts.gather(tokens.rows))
    opinion = excerpts.join(size, mention, review[mention], edges[:, size:], True)
    listed = unpaired.terms.table
    name = _names(unpaired, first, end, term) if aspects.is_found else listed["term"].gather(term)
    columns = {
        "row": row,
        "sentence": stream.sentences.take(first) - stream.sentences[stream.offsets.take(review)],
        "aspect": name if aspects.is_found else listed["aspect"].gather(term),
        "target": excerpts.join(size, np.arange(size), review, edges[:, :size], False),
        "start": points[:size],
        "end": points[size:],
        "opinion": opinion.set(pl.Series(signs == 0), None),
        "score": scores,
        "sentiment": _SENTIMENTS.gather(signs + 1),
        "term": name,
    }
    rows = pl.DataFrame(columns)
    return (rows if aspects.is_found else rows.explode("aspect")).cast(SCHEMA)


def _listed(unpaired: Unpaired, verdicts: Verdicts, scores: np.ndarray) -> np.ndarray:
    """The uses of listed terms. A word that only implies its aspect must add something."""
    terms, targets = unpaired.terms, unpaired.targets
    uses = np.flatnonzero(targets.term != NONE)
    term = targets.term.take(uses)
    # The last entries are for `NONE`.
    aspects = np.append(terms.aspect_numbers, 0)[np.append(targets.term, NONE)]
    owner = np.append(verdicts.owner, NONE)[verdicts.quoted[uses, 0]]
    is_repeat = (owner != uses) & (aspects[owner] == aspects.take(uses))
    is_idle = (scores.take(uses) == 0) | is_repeat
    return uses[~(terms.table["implies"].to_numpy().take(term) & is_idle)]


def _names(unpaired: Unpaired, first: np.ndarray, end: np.ndarray, term: np.ndarray) -> pl.Series:
    """Each target with its last word as a lemma, worked out once for each distinct run of words."""
    ids, words = unpaired.tokens.stream.ids, unpaired.terms.describe(unpaired.tokens.words)
    keys = np.where(term == NONE, 0, -1 - term).astype(np.int64)
    for step in range((end - first).max()):
        word = ids.take(first + step, mode="clip") + 1
        keys = np.where((term == NONE) & (first + step < end), keys * _MULTIPLIER + word, keys)
    _, examples, places = np.unique(keys, return_index=True, return_inverse=True)
    first, last, term = first.take(examples), end.take(examples) - 1, term.take(examples)
    names = words["lemma"].take(ids.take(last))
    for step in range(1, (last - first).max() + 1):
        longer = np.flatnonzero(last - step >= first)
        names[longer] = words["spelling"].take(ids.take(last[longer] - step)) + " " + names[longer]
    names[term != NONE] = unpaired.terms.table["term"].to_numpy().take(term[term != NONE])
    return pl.Series(names.tolist(), dtype=pl.String).str.to_lowercase().gather(places)
