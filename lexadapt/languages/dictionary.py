"""Every way to derive a word from a language's dictionary, for many words at once.

A rule swaps a word's ending and looks the result up in one part of the dictionary: "failed" gives
"fail verb". Irregular forms are dictionary entries too ("went verb form"), reached by a rule with
no suffix. All words here are folded, so text typed without accents is read the same.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from lexadapt.languages.settings import PackSettings
from lexadapt.runtime.kernels import kernel

# hash(a + b) is hash(a) * MULTIPLIER ** len(b) + hash(b), so a kernel can swap a word's ending.
# Shipped tables hold these hashes.
MULTIPLIER = 0x2545F4914F6CDD1D
CLASS_NAMES = ("adj", "adv", "noun", "verb")
LONGEST_WORD = 40  # Anything longer is a link or a code.
# The columns of a table of readings. Of one word's readings the least is the likeliest: rules
# have priorities, and the dictionary's rows start with the frequent words.
WORD, PRIORITY, ROW, INFLECTION, WORD_CLASS = range(5)

# Sorted hashes are evenly spread, so the top bits of one say where to start looking.
_SHIFT, _BUCKETS = 48, 1 << 15
_HOST = "verb host"
_HOST_INFLECTIONS = ("Inf", "Ger", "Imp", "Sub", "Ind/Imp")
_SHORTEST_FIRST_PART, _SHORTEST_LAST_PART = 3, 4


class Dictionary:
    """`words` has `word`, `entry` and `lemma` (null where it is the word), frequent words first."""

    def __init__(
        self, words: pl.DataFrame, rules: list[dict[str, str]], settings: PackSettings
    ) -> None:
        self._compound_links = settings.compound_links
        self._lemmas = words["lemma"].fill_null(words["word"]).rechunk()
        self._listed = np.sort(hash_words(words["word"]))
        keys = hash_words(words["word"] + " " + words["entry"])
        order = np.argsort(keys)
        self._keys, self._rows = keys[order], np.append(order, -1)
        self._buckets = np.searchsorted(self._keys, np.arange(-_BUCKETS, _BUCKETS) << _SHIFT)

        names = {rule["inflection"] for rule in rules} | {f"{n}+" for n in _HOST_INFLECTIONS}
        self._inflections = sorted(names)
        self._with_pronoun = np.array(
            [place_in(self._inflections, f"{n}+") for n in self._inflections]
        )
        suffixes, endings, traits = [], [], []
        for rule in rules:
            word_class = place_in(CLASS_NAMES, rule["entry"].split()[0])
            inflection = self._inflections.index(rule["inflection"])
            for suffix in settings.fold_letters(rule["suffixes"]).split() or [""]:
                suffixes.append(suffix)
                endings.append(f"{settings.fold_letters(rule['replacement'])} {rule['entry']}")
                is_host = rule["entry"] == _HOST
                traits.append((int(rule["priority"]), inflection, word_class, is_host))
        scales = np.array([pow(MULTIPLIER, len(each), 2**64) for each in endings], np.uint64)
        columns = hash_words(suffixes), scales.view(np.int64), hash_words(endings)
        table = np.column_stack([*columns, np.array(traits, np.int64).reshape(-1, 4)])
        self._rules = table[np.argsort(table[:, 0])]
        self._suffixes = self._rules[:, 0].copy()
        self._longest_suffix = max(map(len, suffixes), default=0)

    def read(self, words: list[str]) -> np.ndarray:
        """A row for each reading of each word, in order. `WORD` is an index into `words`."""
        readings = self.read_simple(words)
        if self._compound_links:
            readings = np.concatenate([readings, self._read_compounds(words, readings)])
        return readings[np.lexsort(readings.T[::-1])]

    def lists(self, words: list[str]) -> np.ndarray:
        """Whether each word is an entry as it stands."""
        return _places(self._listed, hash_words(words)) >= 0

    def knows(self, words: list[str]) -> np.ndarray:
        """Whether each word has a reading, other than as a compound."""
        return np.bincount(self.read_simple(words)[:, WORD], minlength=len(words)) > 0

    def inflections(self, words: list[str]) -> list[tuple[str, ...]]:
        """The inflections that each word can have, the likeliest first."""
        readings = self.read(words)
        names = [self._inflections[number] for number in readings[:, INFLECTION].tolist()]
        edges = np.searchsorted(readings[:, WORD], np.arange(len(words) + 1)).tolist()
        return [tuple(names[start:end]) for start, end in pairwise(edges)]

    def rows_of(self, words: list[str], entries: list[str]) -> np.ndarray:
        """The row of each word in its part of the dictionary, or -1."""
        keys = hash_words([f"{word} {entry}" for word, entry in zip(words, entries, strict=True)])
        return self._rows[_places(self._keys, keys)]

    def lemmas_at(self, rows: np.ndarray) -> list[str]:
        return self._lemmas.gather(rows).to_list()

    def read_simple(self, words: list[str]) -> np.ndarray:
        """The readings other than as a compound, in no order."""
        readings = self._derive(words)
        is_cut = readings[:, ROW] < 0
        if not is_cut.any():
            return readings
        # A verb that was followed by a pronoun, as in "dámelo".
        cuts = readings[is_cut]
        hosts = self._derive([words[word][:cut] for word, cut in cuts[:, [WORD, ROW]].tolist()])
        hosts[:, INFLECTION] = self._with_pronoun[hosts[:, INFLECTION]]
        hosts[:, [WORD, PRIORITY]] = cuts[hosts[:, WORD]][:, [WORD, PRIORITY]]
        return np.concatenate([readings[~is_cut], hosts[hosts[:, INFLECTION] >= 0]])

    def _read_compounds(self, words: list[str], readings: np.ndarray) -> np.ndarray:
        """An unknown word is read as its longest known last part, if its first part is known."""
        unknown = np.flatnonzero(np.bincount(readings[:, WORD], minlength=len(words)) == 0)
        cuts = [
            (word, cut)
            for word in unknown.tolist()
            if len(words[word]) <= LONGEST_WORD
            for cut in range(_SHORTEST_FIRST_PART, len(words[word]) - _SHORTEST_LAST_PART + 1)
        ]
        has_last = self.knows([words[word][cut:] for word, cut in cuts])
        splits = [
            (word, cut, first)
            for word, cut in map(cuts.__getitem__, np.flatnonzero(has_last).tolist())
            for first in {words[word][:cut].removesuffix(link) for link in self._compound_links}
            if len(first) >= _SHORTEST_FIRST_PART
        ]
        has_first = np.flatnonzero(self.knows([first for _, _, first in splits]))
        best = dict(splits[at][:2] for at in has_first[::-1].tolist())
        found = self.read_simple([words[word][cut:] for word, cut in best.items()])
        found[:, WORD] = np.array([*best], np.int64)[found[:, WORD]]
        return found

    def _derive(self, words: list[str]) -> np.ndarray:
        tables = self._suffixes, self._rules, self._keys, self._buckets, self._rows
        return _derive(*code_points(words), *tables, self._longest_suffix)


def _places(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each wanted hash is, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    at = np.searchsorted(ordered[:-1], wanted)
    return np.where(ordered[at] == wanted, at, -1)


def place_in(names: Sequence[str], name: str, otherwise: int = -1) -> int:
    return names.index(name) if name in names else otherwise


@kernel
def _derive(
    letters: np.ndarray,
    ends: np.ndarray,
    suffixes: np.ndarray,
    rules: np.ndarray,
    keys: np.ndarray,
    buckets: np.ndarray,
    rows: np.ndarray,
    longest_suffix: int,
) -> np.ndarray:
    """The readings, in no order. An attached pronoun gives minus its length as the `ROW`."""
    found, count = np.empty((2 * len(ends) + 8, 5), np.int64), 0
    stems = np.zeros(LONGEST_WORD + 1, np.int64)
    for word in range(len(ends)):
        start = ends[word - 1] if word else 0
        size = ends[word] - start
        if size > LONGEST_WORD:
            continue
        for cut in range(size):
            stems[cut + 1] = (stems[cut] + letters[start + cut]) * MULTIPLIER
        suffix, power = 0, 1
        for cut in range(size, max(size - longest_suffix - 1, 0), -1):
            rule = np.searchsorted(suffixes, suffix)
            while rule < len(rules) and suffixes[rule] == suffix:
                key = stems[cut] * rules[rule, 1] + rules[rule, 2]
                at, is_host = buckets[(key >> _SHIFT) + _BUCKETS], rules[rule, 6]
                while at < len(keys) and keys[at] < key:
                    at += 1
                if is_host or (at < len(keys) and keys[at] == key):
                    if count == len(found):
                        found = np.concatenate((found, found))
                    found[count, WORD], found[count, PRIORITY] = word, rules[rule, 3]
                    found[count, ROW] = cut - size if is_host else rows[at]
                    found[count, INFLECTION] = rules[rule, 4]
                    found[count, WORD_CLASS] = rules[rule, 5]
                    count += 1
                rule += 1
            power *= MULTIPLIER
            suffix += letters[start + cut - 1] * power
    return found[:count]


def code_points(words: list[str] | pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """All the words' letters in a row, and where each word ends."""
    if isinstance(words, pl.Series):
        text, lengths = words.str.join().item(), words.str.len_chars().to_numpy()
    else:
        text, lengths = "".join(words), np.fromiter(map(len, words), np.int64, len(words))
    letters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)
    return letters, lengths.cumsum(dtype=np.int64)


def hash_words(words: list[str] | pl.Series) -> np.ndarray:
    return _hash_each(*code_points(words))


@kernel
def _hash_each(letters: np.ndarray, ends: np.ndarray) -> np.ndarray:
    hashes, start = np.zeros(len(ends), np.int64), 0
    for word in range(len(ends)):
        for letter in letters[start : ends[word]]:
            hashes[word] = (hashes[word] + letter) * MULTIPLIER
        start = ends[word]
    return hashes
