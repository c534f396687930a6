"""From a chunk of tokens to its rows: those of `aspects`, and the mentions that make topics."""

from functools import cached_property

import numpy as np
import polars as pl
import pyarrow as pa

from lexadapt.mentions.constructions import apply_signals
from lexadapt.mentions.opinions import load_reader
from lexadapt.mentions.pairing import PLAIN, Verdicts, judge, load_constants, pair
from lexadapt.mentions.quoting import Excerpts, choose_quotes
from lexadapt.mentions.sets import AspectSet
from lexadapt.mentions.statements import KINDS, PLACES, find_statements
from lexadapt.mentions.targets import find_targets, read_text
from lexadapt.mentions.terms import load_search
from lexadapt.runtime.ragged import offsets_of
from lexadapt.scoring.calculator import Calculator
from lexadapt.scoring.phrases import NONE
from lexadapt.text.offsets import TokenBytes, to_code_points
from lexadapt.text.tagging.tokens import Tokens

ASPECT_SCHEMA = pl.Schema(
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
        "term": pl.String(),  # The target's dictionary form, or the listed term that it is.
    }
)
MENTION_SCHEMA = pl.Schema(
    {
        "row": pl.UInt32(),
        "kind": pl.Enum(KINDS),
        "weight": pl.Float32(),
        "phrase": pl.String(),
        "start": pl.UInt32(),
        "end": pl.UInt32(),
        "is_negated": pl.Boolean(),
        **dict.fromkeys(PLACES, pl.Int32()),
    }
)
_SENTIMENTS = pl.Series(["neg", "neutral", "pos"])
_FOUND = AspectSet()


class Extraction:
    """The opinions and the targets of some reviews in one language.

    Its rows are in text order. Their `row`, like `tokens.rows`, points into `texts`.
    """

    def __init__(
        self, tokens: Tokens, texts: pl.Series, calculator: Calculator, aspects: AspectSet = _FOUND
    ) -> None:
        self.tokens, self._texts, self._is_found = tokens, texts, aspects.is_found
        self._token_bytes = TokenBytes(tokens, texts)
        self.reader = reader = load_reader(calculator)
        self._search = search = load_search(aspects, tokens.language, reader.things)
        self._words = words = search.describe(tokens.words)
        matches = reader.calculator.matches(tokens)
        opinions, (uses, signals) = reader.opinions(matches), search.find(tokens, words)
        self._marks = matches.units.words.marks
        self.text = text = read_text(tokens.stream, words, matches.units, opinions, signals)
        self.targets = find_targets(
            text, opinions, uses, search.aspect_numbers, words["thing"], aspects.is_found
        )
        self.opinions, self._tones = apply_signals(signals, opinions, self.targets, text)

    @cached_property
    def _verdicts(self) -> Verdicts:
        return pair(self.opinions, self.targets, self.text, self.reader.senses, load_constants()[0])

    @cached_property
    def _scores(self) -> np.ndarray:
        """Each target's balance, or 0 where it is not judged."""
        return judge(self.targets, self._verdicts, load_constants()[1], self._is_found)

    @cached_property
    def _excerpts(self) -> Excerpts:
        return Excerpts(self._texts.gather(self.tokens.rows))

    def aspects(self) -> pl.DataFrame:
        """The rows of `ASPECT_SCHEMA`."""
        is_judged, stream = self._scores != 0, self.tokens.stream
        chosen = np.flatnonzero(is_judged) if self._is_found else self._listed(is_judged)
        if not len(chosen):
            return ASPECT_SCHEMA.to_frame()
        targets, balance, size = self.targets.take(chosen), self._scores.take(chosen), len(chosen)
        signs = np.sign(balance).astype(np.int64)
        first, end, term = targets["start"], targets["end"], targets["term"]
        mention, firsts, ends = choose_quotes(chosen, signs, self._verdicts, self.opinions)
        edges = self._bytes(np.concatenate([first, firsts]), np.concatenate([end, ends]))
        review = np.searchsorted(stream.offsets, first, side="right") - 1
        excerpts, listed = self._excerpts, self._search.table
        quotes = excerpts.whole_words(review[mention], edges[:, size:])
        opinion = excerpts.join(size, mention, review[mention], quotes)
        name = self._names(targets) if self._is_found else listed["term"].gather(term)
        columns = {
            "sentence": stream.sentences.take(first)
            - stream.sentences[stream.offsets.take(review)],
            "aspect": name if self._is_found else listed["aspect"].gather(term),
            "target": excerpts.join(size, np.arange(size), review, edges[:, :size]),
            "opinion": opinion.set(pl.Series(signs == 0), None),
            "score": signs * np.maximum(abs(balance).round(3), 0.001) + 0.0,
            "sentiment": _SENTIMENTS.gather(signs + 1),
            "term": name,
        }
        rows = pl.DataFrame(columns | self._places(review, edges[:, :size]))
        rows = rows if self._is_found else rows.explode("aspect")
        return rows.select(ASPECT_SCHEMA.names()).cast(ASPECT_SCHEMA)

    def mentions(self) -> pl.DataFrame:
        """The rows of `MENTION_SCHEMA`."""
        statements = find_statements(
            self.opinions,
            self.targets,
            self.text,
            self._marks,
            self._verdicts,
            self._scores,
            self._tones,
        )
        review, size, excerpts = statements["review"], len(statements), self._excerpts
        edges = self._bytes(statements["first_token"], statements["end_token"])
        edges = excerpts.whole_words(review, edges)
        columns = {
            "kind": pl.Series(KINDS, dtype=MENTION_SCHEMA["kind"]).gather(statements["kind"]),
            "phrase": excerpts.join(size, np.arange(size), review, edges),
            **{name: statements[name] for name in ("weight", "is_negated", *PLACES)},
            **self._places(review, edges),
        }
        return pl.DataFrame({name: columns[name] for name in MENTION_SCHEMA}, MENTION_SCHEMA)

    def _bytes(self, first: np.ndarray, end: np.ndarray) -> np.ndarray:
        """Where ranges of tokens start, and where they end, in the bytes of their reviews."""
        starts, ends = self._token_bytes(np.concatenate([first, end - 1]))
        return np.stack([starts[: len(first)], ends[len(first) :]])

    def _places(self, review: np.ndarray, edges: np.ndarray) -> dict[str, np.ndarray]:
        row = self.tokens.rows.take(review)
        start, end = np.split(to_code_points(self._texts, np.tile(row, 2), edges.ravel()), 2)
        return {"row": row, "start": start, "end": end}

    def _listed(self, is_judged: np.ndarray) -> np.ndarray:
        """The uses of listed terms. A word that only implies its aspect must add something."""
        verdicts, terms = self._verdicts, self.targets["term"]
        uses = np.flatnonzero(terms != NONE)
        # The last entries are for `NONE`.
        aspects = np.append(self._search.aspect_numbers, 0)[np.append(terms, NONE)]
        owners = np.append(np.where(verdicts.cost <= PLAIN, verdicts.nearest, NONE), NONE)
        owner = owners[verdicts.quoted[uses, 0]]
        is_idle = ~is_judged[uses] | ((owner != uses) & (aspects[owner] == aspects[uses]))
        return uses[~(self._search.table["implies"].to_numpy()[terms[uses]] & is_idle)]

    def _names(self, targets: np.ndarray) -> pl.Series:
        """Each target's listed term, or else its words with the last as a lemma."""
        names, listed = self._words["names"], self._search.table["term"].to_numpy()
        is_listed = targets["term"] != NONE
        lengths = np.where(is_listed, 1, targets["end"] - targets["start"])
        offsets = offsets_of(lengths)
        places = np.arange(offsets[-1]) + np.repeat(targets["start"] - offsets[:-1], lengths)
        numbers = self.text.ids.take(places) * names.shape[1]
        numbers[offsets[1:] - 1] += 1
        numbers[offsets[:-1][is_listed]] = -1 - targets["term"][is_listed]
        # Only each distinct word is a Python string.
        encoded = pa.array(numbers).dictionary_encode()
        distinct = encoded.dictionary.to_numpy()
        words = names.ravel()[np.maximum(distinct, 0)]
        words[distinct < 0] = listed[-1 - distinct[distinct < 0]]
        lowered = pl.Series(words.tolist(), dtype=pl.String).str.to_lowercase()
        taken = lowered.to_arrow(compat_level=pl.CompatLevel.oldest()).take(encoded.indices)
        return pl.Series(pa.LargeListArray.from_arrays(offsets, taken)).list.join(" ")
