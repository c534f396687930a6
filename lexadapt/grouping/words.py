"""Each mention's words: those of its own phrase, and those near it."""

import re
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
import pyarrow as pa

from lexadapt.grouping.lists import ROLES, denial, listed_senses, words_with_roles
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
        "own": pl.List(pl.String()),
        "near": pl.List(pl.String()),
    }
)

_CONTENT_TAGS = {"NOUN", "PROPN", "VERB", "ADJ", "X"}
_WORD = re.compile(r"[^\W\d_][^/@#.]{1,29}").fullmatch  # No letter alone, number, link or handle.
_LIGHT_VERBS = ("carrier", "mend", "able", "idle")
_REACH = 12  # Tokens on either side of a phrase.
_LONGEST_PHRASE = 3


def with_words(mentions: pl.DataFrame, tokens: Tokens) -> pl.DataFrame:
    """The rows of `WORDED_SCHEMA`, for mentions that point into `tokens`."""
    places, words = _load_reader(tokens.language).content(tokens)
    first, end = mentions["first_token"].to_numpy(), mentions["end_token"].to_numpy()
    # What is said is denied, or else the thing: "no refund".
    is_said = pl.col("said_first") < pl.col("said_end")
    denials = mentions.filter("is_negated").select(
        pl.when(is_said).then("said_first").otherwise("thing_first"), "end_token"
    )
    denied, after = np.searchsorted(places, denials.to_numpy().T)
    denied = np.unique(denied[denied < after])
    words = words.scatter(denied, denial(tokens.language) + words.gather(denied))
    before = np.maximum(mentions["clause_first"].to_numpy(), first - _REACH)
    after = np.minimum(mentions["clause_end"].to_numpy(), end + _REACH)
    before, first, end, after = np.searchsorted(places, [before, first, end, after])
    own, near = _between(words, first, end), _between(words, before, after)
    worded = mentions.with_columns(language=pl.lit(tokens.language), own=own, near=near)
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
        phrases = [
            (keys, word)
            for word, keys in zip(senses, pack.keys([*senses]), strict=True)
            if 1 < len(keys) <= _LONGEST_PHRASE and not is_empty[word]
        ]
        self._parts = {key: at for at, key in enumerate({k: 0 for ks, _ in phrases for k in ks}, 1)}
        self._phrases = {tuple(map(self._parts.get, keys)): word for keys, word in phrases}
        self._light_verbs = set(words_with_roles(language, _LIGHT_VERBS))
        self._described: WeakKeyDictionary[Words, GrowingTable] = WeakKeyDictionary()

    def content(self, tokens: Tokens) -> tuple[np.ndarray, pl.Series]:
        """Their places among the tokens, and their lemmas."""
        if tokens.words not in self._described:
            self._described[tokens.words] = GrowingTable(tokens.words.values, self._describe)
        columns, ids = self._described[tokens.words].columns(), tokens.stream.ids
        used = np.flatnonzero(np.bincount(ids))
        names = [*columns["word"].take(used).tolist(), *self._phrases.values()]
        numbers = np.full(len(columns["word"]), -1, np.int32)
        numbers[used] = np.where(columns["is_content"].take(used), np.arange(len(used)), -1)
        number = numbers.take(ids)
        parts = np.append(columns["part"].take(ids), [0] * _LONGEST_PHRASE)
        starts = np.flatnonzero((parts[:-1] > 0) & (parts[1:] > 0))
        runs = [parts[starts + step] for step in range(_LONGEST_PHRASE)]
        for at, phrase in enumerate(self._phrases, len(used)):
            found = starts[
                np.all([run == part for run, part in zip(runs, phrase, strict=False)], 0)
            ]
            number[found[:, None] + np.arange(len(phrase))] = -1
            number[found] = at
        places = np.flatnonzero(number >= 0)
        words = pl.Series(names, dtype=pl.String).gather(number.take(places))
        return _japanese(places, words) if tokens.language == "ja" else (places, words)

    def _describe(self, words: list[Word]) -> Columns:
        names, parts, fold, listed = [], [], self._pack.fold, self._listed
        has_lemmas = self._pack.has_tagger
        for _, spelling, lemma, tag, _ in words:
            lemma = lemma.lower() if has_lemmas else spelling
            as_typed, as_lemma = fold(spelling), fold(lemma)
            is_light = tag == "VERB" and lemma in self._light_verbs
            name = lemma if tag in _CONTENT_TAGS and not is_light and _WORD(lemma) else ""
            if tag in _CONTENT_TAGS or tag == "ADV":
                name = listed.get(as_typed, listed.get(as_lemma, name))
            names.append(name)
            parts.append(self._parts.get(as_typed) or self._parts.get(as_lemma, 0))
        word = np.array(names, object)
        return {"word": word, "is_content": word != "", "part": np.array(parts, np.int16)}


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
    return words["at"].to_numpy(), words["pair"]


_load_reader = cache(_Reader)
