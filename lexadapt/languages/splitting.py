"""What a token is. These rules run once per distinct piece of text, never once per token."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import accumulate, compress, pairwise

import numpy as np
import polars as pl

from lexadapt.languages.cleaning import BREAK, MARKS, LostApostrophes, clean, typed_places
from lexadapt.languages.dictionary import CLASS_NAMES, LONGEST_WORD, WORD, WORD_CLASS
from lexadapt.languages.frequencies import Frequencies
from lexadapt.languages.morphology import Morphology
from lexadapt.languages.settings import PackSettings

_LETTER = r"[^\W_]"
_WORD = rf"{_LETTER}+(?:[{MARKS}]+{_LETTER}*)*"
_LINK_OR_SIGN = r"""
      https?://\S+
    | (?<!\d)[:;=]['-]?(?:\)+|\(+|[dpos/|\]\[*](?![\w/]))   # emoticons
    | </?3(?!\d) | \^_*\^ | -_+-
    | \d+(?:[.,:/]\d+)+
    | [\U0001f1e6-\U0001f1ff]{2}                             # flags
"""
_JOINING_HYPHEN = rf"-(?<={_LETTER}-)(?={_LETTER})"
_MARK = r"[.!?]+ | -+ | \n | [^\s_]"
_NEVER = "(?!)"
_BETWEEN_TEXTS = "\ud800"  # No text that is valid Unicode holds this.
# Thai, Lao, Burmese, Khmer, kana and Chinese characters are written without spaces.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff"
_COMMON, _EVERYDAY, _FUNCTION_WORD = 33, 42, 60  # In tenths of a zipf.
_SHORTEST_PART = 3
_LONGER_THAN_BRANDS = 8
# Where "perfectStayed", "TVStayed" and "10Stayed" may have lost a line break.
_CAPITAL_INSIDE = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-ZÀ-Þ\d])(?=[A-ZÀ-Þ][a-zß-ÿ]{2})")


class Splitter:
    """`contractions` gives the forms of whole words. `unglue` parts words that ran together."""

    def __init__(
        self,
        settings: PackSettings,
        contractions: dict[str, list[str]],
        unglue: Callable[[list[str]], dict[str, list[str]]],
    ) -> None:
        self.apostrophes = LostApostrophes(contractions, settings.leading_clitics)
        self.contractions = contractions
        self._unglue = unglue
        self._often_glued = tuple(settings.often_glued)
        accented = f"{_LETTER}*[aeiou]'" if settings.has_accent_apostrophes else _NEVER
        leading, trailing = _any_of(settings.leading_clitics), _any_of(settings.trailing_clitics)
        tokens = [
            "[a-z]+(?=[\t .,!?])",  # Most words need none of the rest.
            _BETWEEN_TEXTS,
            _LINK_OR_SIGN,
            f"(?<!{_LETTER})(?:{leading}|{trailing}(?![\\w']))",
            accented,
            f"{_WORD}(?:'{_WORD})*",
            _MARK,
        ]
        # A hyphen that joins two words is dropped.
        pattern = "[\t ]?(?:" + _JOINING_HYPHEN + "|(" + "\n|".join(tokens) + "))"
        self._token = re.compile(pattern, re.VERBOSE | re.IGNORECASE)
        self._accented = re.compile(f"(?!{leading}){accented}", re.IGNORECASE)
        self._host_and_clitic = re.compile(f"([^/]+?)({trailing})", re.IGNORECASE)

    def split(self, text: str) -> list[str]:
        """The forms of the tokens, with `BREAK` for each line break or block-level HTML tag."""
        return self.split_each([text])[0]

    def split_each(self, texts: list[str]) -> tuple[list[str], list[int]]:
        """The forms of all the texts in a row, and where each text's forms end."""
        # Most texts are one run of ASCII letters, which is one token and needs no repair.
        plain = {text for text in texts if text.isascii() and text.isalpha()}
        others = (clean(text) for text in texts if text not in plain)
        joined = f"\t{_BETWEEN_TEXTS}\t".join([*others, ""])
        tokens = self._token.findall(self.apostrophes.restore(joined))
        parts, next_token = self._parts_of(plain.union(tokens)), iter(tokens).__next__
        forms: list[str] = []
        ends = []
        for text in texts:
            for token in (text,) if text in plain else iter(next_token, _BETWEEN_TEXTS):
                forms += parts.get(token, (token,))
            ends.append(len(forms))
        return forms, ends

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where in `text` each form of `split(text)` starts and ends."""
        places = typed_places(text, [self.apostrophes.repair])
        tokens = [t for t in self._token.finditer(self.apostrophes.restore(clean(text))) if t[1]]
        parts = self._parts_of({token[1] for token in tokens})
        return [
            (places[token.start(1) + start][0], places[token.start(1) + max(end, 1) - 1][1])
            for token in tokens
            for start, end in _spans_in(token[1], parts.get(token[1], [token[1]]))
        ]

    def _parts_of(self, tokens: set[str]) -> dict[str, list[str]]:
        """The forms of those tokens that are not one form as they stand."""
        suspects = [
            token
            for token in tokens
            if token.lower().startswith(self._often_glued)
            or (not token[1:].islower() and _CAPITAL_INSIDE.search(token))
        ]
        glued = self._unglue(suspects) if suspects else {}
        parts: dict[str, list[str]] = {"": []}
        for token in tokens.union(*glued.values()):
            if (small := token.lower()) in self.contractions:
                parts[token] = _in_case_of(token, self.contractions[small])
            elif "'" in token:
                parts[token] = self._split_at_apostrophe(token)
            elif not token.isascii() and is_unspaced(token):
                parts[token] = character_pairs(token)
        return parts | {
            token: [form for word in words for form in parts.get(word, [word])]
            for token, words in glued.items()
            if token.lower() not in self.contractions
        }

    def _split_at_apostrophe(self, token: str) -> list[str]:
        if self._accented.fullmatch(token):
            return [unicodedata.normalize("NFC", token[:-1] + "\N{COMBINING GRAVE ACCENT}")]
        parts = self._host_and_clitic.fullmatch(token)
        return list(parts.groups()) if parts else [token]


def _any_of(texts: Sequence[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(texts, key=len, reverse=True))) or _NEVER})"


def _in_case_of(word: str, forms: list[str]) -> list[str]:
    if word.isupper() and len(word.strip("'")) > 1:
        return [form.upper() for form in forms]
    return [forms[0].capitalize(), *forms[1:]] if word[0].isupper() else forms


def _spans_in(token: str, forms: list[str]) -> list[tuple[int, int]]:
    """Where the forms lie in their token. Those of "won't" and its like each get all of it."""
    sizes = [0 if form == BREAK != token else len(form) for form in forms]
    if sum(sizes) == len(token):
        return list(pairwise([0, *accumulate(sizes)]))
    starts = list(accumulate(forms, lambda last, form: token.find(form, last + 1), initial=-1))[1:]
    if min(starts) < 0:
        return [(0, len(token))] * len(forms)
    return [(start, start + size) for start, size in zip(starts, sizes, strict=True)]


def unglue(
    words: list[str], settings: PackSettings, frequencies: Frequencies, morphology: Morphology
) -> dict[str, list[str]]:
    """The parts of each of `words` that is unknown, but made of words that ran together."""
    words = [word for word in words if len(word) <= 2 * LONGEST_WORD and "/" not in word]
    small = list(map(str.lower, words))
    is_known = morphology.dictionary.knows(settings.fold_each(small))
    is_known |= np.array(list(map(bool, morphology.speller.standard(small))), bool)
    is_known |= np.array(frequencies.zipfs(words)) >= _COMMON
    cut = {word: _cut(word, settings) for word in compress(words, ~is_known)}
    parts = list({part for each in cut.values() for part in each})
    hosts = [part.partition("'")[0] for part in parts]
    zipfs = dict(zip(parts, frequencies.zipfs(hosts), strict=True))
    readings = morphology.dictionary.read_simple(settings.fold_each(map(str.lower, hosts)))
    nouns = readings[readings[:, WORD_CLASS] == CLASS_NAMES.index("noun"), WORD]
    # Names are made of nouns and rarer words: "EasyJet", "BestBuy", "SafeLite".
    not_in_names = {parts[at] for at in np.setdiff1d(readings[:, WORD], nouns).tolist()}
    not_in_names |= {part for part in parts if zipfs[part] >= _FUNCTION_WORD}

    def gap(first: str, second: str) -> list[str] | None:
        """What was lost between the two: a line break, a space, or nothing."""
        if zipfs[second] < _COMMON:
            return None
        if first.lower() in settings.often_glued:
            # A short part may be there by chance ("Notting"), so it must be commoner.
            is_long = zipfs[second] + 5 * len(second) >= _FUNCTION_WORD + 2
            return [] if is_long and len(second) >= _SHORTEST_PART else None
        shortest = _SHORTEST_PART if first.islower() else _LONGER_THAN_BRANDS
        ends_line = zipfs[first] >= _COMMON and len(first) >= shortest
        starts_line = second in not_in_names and len(first) > 1 and zipfs[second] >= _EVERYDAY
        return [BREAK] if ends_line or starts_line else None

    found = {}
    for word, each in cut.items():
        forms = each[:1]
        for first, second in pairwise(each):
            lost = gap(first, second)
            forms[-1:] = [forms[-1] + second] if lost is None else [forms[-1], *lost, second]
        if len(forms) > 1:
            found[word] = forms
    return found


def _cut(word: str, settings: PackSettings) -> list[str]:
    """The word cut at its inner capitals, or else after a start that is often glued on."""
    if len(parts := _CAPITAL_INSIDE.split(word)) > 1:
        return parts
    size = max(map(len, filter(word.lower().startswith, settings.often_glued)), default=0)
    return [word[:size], word[size:]] if 0 < size < len(word) else [word]


def is_unspaced(token: str) -> bool:
    return (
        _UNSPACED[0] <= max(token)
        and token[0].isalnum()
        and "/" not in token
        and bool(re.search(f"[{_UNSPACED}]", token))
    )


def character_pairs(word: str) -> list[str]:
    """With no spaces to show the words, every two characters in a row are a token."""
    forms: list[str] = []
    for place, run in enumerate(re.split(f"([{_UNSPACED}]+)", word)):
        forms += map(str.__add__, run, run[1:]) if place % 2 and run[1:] else filter(None, [run])
    return forms


def written_out(texts: pl.Series) -> pl.Series:
    """Forms joined by spaces, with the character pairs of unspaced scripts as text again."""
    has_pairs = texts.str.contains(f"[{_UNSPACED}]{{2}} [{_UNSPACED}]").arg_true()
    if has_pairs.is_empty():
        return texts
    overlap = re.compile(f"(?<=[{_UNSPACED}]([{_UNSPACED}])) \\1(?=[{_UNSPACED}])")
    return texts.scatter(has_pairs, [overlap.sub("", text) for text in texts.gather(has_pairs)])
