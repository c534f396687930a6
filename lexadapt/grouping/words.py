"""Each mention's words: those of its own phrase, and those near it."""

import re
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
import pyarrow as pa

from lexadapt.grouping.lists import (
    MADE_OF,
    ROLES,
    denial,
    listed_senses,
    plain_words,
    words_with_roles,
)
from lexadapt.languages.packs import load_pack
from lexadapt.runtime.growing import Columns, GrowingTable
from lexadapt.runtime.ragged import offsets_of
from lexadapt.text.tagging.tokens import Tokens, Word, Words

KIND = pl.Enum(["complaint", "request", "praise", "neutral"])
WORDED_SCHEMA = pl.Schema(
    {
        "row": pl.UInt32(),
        "kind": KIND,
        "phrase": pl.String(),
        "start": pl.UInt32(),
        "end": pl.UInt32(),
        "weight": pl.Float32(),
        "language": pl.String(),
        # The words of its clause. The next three are places among them.
        "near": pl.List(pl.String()),
        "own_first": pl.UInt8(),
        "own_count": pl.UInt8(),
        "said": pl.Int8(),  # The word that is said of the thing, or else one of the next two.
    }
)
UNSAID, VERDICT = -1, -2
OWN_WORDS = pl.col("near").list.slice("own_first", "own_count")

_CONTENT_TAGS = {"NOUN", "PROPN", "VERB", "ADJ", "X"}
_WORD = re.compile(r"[^\W\d_][^/@#.]{1,29}").fullmatch  # No letter alone, number, link or handle.
_LIGHT_VERBS = ("carrier", "mend", "able", "idle")
_REACH = 12  # Tokens on either side of a phrase.
_LONGEST_PHRASE, _MOST_PARTS = 3, 1 << 15
_PAIRED_WITHIN = 4  # Tokens between the two words that make a sense.


def with_words(mentions: pl.DataFrame, tokens: Tokens) -> pl.DataFrame:
    """The rows of `WORDED_SCHEMA`, for mentions that point into `tokens`."""
    places, words = _load_reader(tokens.language).content(tokens)
    # Each token's place among the words.
    place = np.zeros(len(tokens.stream.ids) + 1, np.int32)
    place[places + 1] = 1
    place = place.cumsum(dtype=np.int32)

    def at(token: pl.Expr) -> np.ndarray:
        return place.take(mentions.select(token).to_series().to_numpy())

    first_token, end_token = pl.col("first_token"), pl.col("end_token")
    first, end = at(first_token), at(end_token)
    before = np.minimum(at(pl.max_horizontal("clause_first", first_token - _REACH)), first)
    after = np.maximum(at(pl.min_horizontal("clause_end", end_token + _REACH)), end)
    # What is said is denied, or else the thing: "no refund".
    is_said, is_denied = (mentions["said_first"] < mentions["said_end"]), mentions["is_negated"]
    said = at(pl.when(is_said).then("said_first").otherwise("thing_first").clip(0))
    denied = np.unique(said[is_denied.to_numpy() & (said < end)])
    words = words.scatter(denied, denial(tokens.language) + words.gather(denied))
    has_word = (said >= first) & (said < np.minimum(at(pl.col("said_end").clip(0)), end))
    worded = mentions.with_columns(
        language=pl.lit(tokens.language),
        near=_between(words, before, after),
        own_first=first - before,
        own_count=end - first,
        said=pl.when(is_said & pl.Series(has_word))
        .then(pl.Series(said - before))
        .otherwise(pl.when(is_said | is_denied).then(UNSAID).otherwise(VERDICT)),
    )
    return worded.select(WORDED_SCHEMA.names()).cast(WORDED_SCHEMA)


def _between(words: pl.Series, firsts: np.ndarray, ends: np.ndarray) -> pl.Series:
    offsets = offsets_of(ends - firsts)
    places = np.arange(offsets[-1]) + np.repeat(firsts - offsets[:-1], ends - firsts)
    taken = words.gather(places).to_arrow()
    return pl.Series(pa.LargeListArray.from_arrays(offsets, taken))


class _Reader:
    """Finds the words that say something, with a listed phrase such as "log in" as one word."""

    def __init__(self, language: str) -> None:
        self._pack = pack = load_pack(language)
        senses = listed_senses(language)
        is_empty = {word: ROLES[own[0]] == "empty" for word, own in senses.items()}
        self._listed = {pack.fold(word): "" if is_empty[word] else word for word in senses}
        if not pack.has_tagger:  # Its lemmas are stems.
            stems = pack.morphology.lemmas([*senses], ["X"] * len(senses))
            self._listed |= dict.fromkeys(map(pack.fold, stems), "")
        phrases = [
            (keys, word)
            for word, keys in zip(senses, pack.keys([*senses]), strict=True)
            if 1 < len(keys) <= _LONGEST_PHRASE and not is_empty[word]
        ]
        self._parts = {key: at for at, key in enumerate({k: 0 for ks, _ in phrases for k in ks}, 1)}
        # A run of parts is one number, with a part for each digit.
        runs = {0: ""} | {
            sum(self._parts[key] * _MOST_PARTS**at for at, key in enumerate(keys[::-1])): word
            for keys, word in phrases
        }
        self._runs, self._phrases = np.array(sorted(runs)), [runs[run] for run in sorted(runs)]
        # Two bits for each sense that is made of two words: a word's sides.
        sides = [side for pair in MADE_OF.values() for side in pair]
        self._sides = {
            word: sum(1 << bit for bit, side in enumerate(sides) if own[0] in side)
            for word, own in senses.items()
        }
        self._made = [plain_words(language).get(sense, sense) for sense in MADE_OF]
        self._light_verbs = set(words_with_roles(language, _LIGHT_VERBS))
        self._described: WeakKeyDictionary[Words, GrowingTable] = WeakKeyDictionary()

    def content(self, tokens: Tokens) -> tuple[np.ndarray, pl.Series]:
        """Their places among the tokens, and their lemmas."""
        if tokens.words not in self._described:
            self._described[tokens.words] = GrowingTable(tokens.words.values, self._describe)
        columns, ids = self._described[tokens.words].columns(), tokens.stream.ids
        used = np.flatnonzero(np.bincount(ids))
        names = [*columns["word"].take(used).tolist(), *self._phrases]
        numbers = np.full(len(columns["word"]), -1, np.int32)
        numbers[used] = np.where(columns["is_content"].take(used), np.arange(len(used)), -1)
        number = numbers.take(ids)
        parts = np.append(columns["part"].take(ids), [0] * _LONGEST_PHRASE)
        starts = np.flatnonzero((parts[:-1] > 0) & (parts[1:] > 0))
        runs = np.zeros(len(starts), np.int64)
        for length in range(1, _LONGEST_PHRASE + 1):
            runs = runs * _MOST_PARTS + parts[starts + length - 1]
            at = np.searchsorted(self._runs, runs).clip(max=len(self._runs) - 1)
            is_phrase = self._runs[at] == runs
            number[starts[is_phrase, None] + np.arange(length)] = -1
            number[starts[is_phrase]] = len(used) + at[is_phrase]
        places = np.flatnonzero(number >= 0)
        numbers = number.take(places)
        sides = np.append(columns["sides"].take(used), self._sides_of(self._phrases))
        self._pair(numbers, sides, places, tokens.stream.sentences)
        words = pl.Series([*names, *self._made], dtype=pl.String).gather(numbers)
        return _japanese(places, words) if tokens.language == "ja" else (places, words)

    def _pair(
        self, numbers: np.ndarray, sides: np.ndarray, places: np.ndarray, sentences: np.ndarray
    ) -> None:
        """Both words of each pair in `MADE_OF` get the number of what they make, which is new."""
        first_made, sides = len(sides), sides.take(numbers)
        sided = np.flatnonzero(sides > 0)
        one, other = places[sided[:-1]], places[sided[1:]]
        is_close = (other - one <= _PAIRED_WITHIN) & (sentences[one] == sentences[other])
        one, other = sided[:-1][is_close], sided[1:][is_close]
        meeting = (sides[one] & sides[other] >> 1) | (sides[other] & sides[one] >> 1)
        for made in range(len(self._made)):
            is_pair = meeting & 1 << 2 * made > 0
            numbers[one[is_pair]] = numbers[other[is_pair]] = first_made + made

    def _sides_of(self, words: list[str]) -> np.ndarray:
        return np.array([self._sides.get(word, 0) for word in words], np.uint16)

    def _describe(self, words: list[Word]) -> Columns:
        names, parts, fold, listed = [], [], self._pack.fold, self._listed
        has_lemmas = self._pack.has_tagger
        for _, spelling, lemma, tag, _ in words:
            as_typed, as_lemma = fold(spelling), fold(lemma.lower())
            lemma = lemma.lower() if has_lemmas else spelling
            is_light = tag == "VERB" and lemma in self._light_verbs
            name = lemma if tag in _CONTENT_TAGS and not is_light and _WORD(lemma) else ""
            if tag in _CONTENT_TAGS or tag == "ADV":
                name = listed.get(as_typed, listed.get(as_lemma, name))
            names.append(name)
            parts.append(self._parts.get(as_typed) or self._parts.get(as_lemma, 0))
        word = np.array(names, object)
        return {
            "word": word,
            "is_content": word != "",
            "part": np.array(parts, np.int16),
            "sides": self._sides_of(names),
        }


def _japanese(places: np.ndarray, pairs: pl.Series) -> tuple[np.ndarray, pl.Series]:
    """Tokens here are overlapping pairs of letters. A run of kanji or of katakana is a word."""
    pair, at = pl.col("pair"), pl.col("at")
    rows = pl.DataFrame({"at": places, "pair": pairs})
    rows = rows.filter(pair.str.contains(r"^(\p{Han}+|[\p{Katakana}ー]+|[a-z]+)$"))
    goes_on = (at.diff() == 1) & (pair.str.head(1) == pair.shift().str.tail(1))
    goes_on = (goes_on & ~pair.str.contains("[a-z]")).fill_null(False)
    rows = rows.with_columns(
        pair=pl.when(goes_on).then(pair.str.tail(1)).otherwise(pair), run=(~goes_on).cum_sum()
    )
    words = rows.group_by("run", maintain_order=True).agg(at.first(), pair.str.join())
    words = words.filter(~pair.is_in([*listed_senses("ja")]))
    return words["at"].to_numpy(), words["pair"]


_load_reader = cache(_Reader)
