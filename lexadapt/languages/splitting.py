"""What a token is. These rules run once per distinct piece of text, never once per token."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

import polars as pl

from lexadapt.languages.cleaning import BREAK, MARKS, clean, typed_places
from lexadapt.languages.settings import PackSettings

# Scripts that are written without spaces: Thai, Lao, Burmese, Khmer, kana and Chinese characters.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff"

_LETTER = r"[^\W_]"
_WORD = rf"{_LETTER}+(?:[{MARKS}]+{_LETTER}*)*"
_LINK_OR_SIGN = r"""
      https?://\S+
    | (?<!\d)[:;=]['-]?(?:\)+|\(+|[dpos/|\]\[*](?![\w/]))   # emoticons
    | </?3(?!\d) | \^_*\^ | -_+-
    | \d+(?:[.,:/]\d+)+
"""
_JOINING_HYPHEN = rf"(?<={_LETTER})(?P<hyphen>-)(?={_LETTER})"
_MARK = r"[.!?]+ | -+ | \n | [^\s_]"
# What is left of an apostrophe after a slip of the finger or a wrong encoding.
_GARBLED = ";\ufffd"
_LOST = rf"""(?: ?['"?,.*{_GARBLED}]{{1,3}} ?|[â ])"""
_NEVER = "(?!)"


class Splitter:
    """`contractions` gives the forms of whole words. `unglue` parts words that ran together."""

    def __init__(
        self,
        settings: PackSettings,
        contractions: dict[str, list[str]],
        unglue: Callable[[str], list[str]],
    ) -> None:
        self._contractions = contractions
        self._unglue = unglue
        self._often_glued = tuple(settings.often_glued)
        self._has_accent_apostrophes = settings.has_accent_apostrophes
        leading, trailing = _any_of(settings.leading_clitics), _any_of(settings.trailing_clitics)
        accented = f"{_LETTER}*[aeiou]'" if settings.has_accent_apostrophes else _NEVER
        clitic = f"(?<!{_LETTER})(?:{leading}|{trailing}(?![\\w']))"
        word = f"(?P<word>{accented}|{_WORD}(?:'{_WORD})*)"
        tokens = "\n|".join([_LINK_OR_SIGN, clitic, word, _JOINING_HYPHEN, _MARK])
        self._token = re.compile(tokens, re.VERBOSE | re.IGNORECASE)
        self._host_and_clitic = re.compile(f"(.+?)({trailing})", re.IGNORECASE)

        # "dont" is listed as "do n't", so "don t" and "don?t" are that too.
        heads: dict[str, list[str]] = {}
        for typed, forms in contractions.items():
            _, apostrophe, tail = forms[-1].rpartition("'")
            if apostrophe and tail and "'" not in typed and typed.endswith(tail):
                heads.setdefault(tail, []).append(typed.removesuffix(tail))
        lost = [rf"({_any_of(each)}){_LOST}(?={tail}(?![\w'-]))" for tail, each in heads.items()]
        elided = _any_of([clitic.removesuffix("'") for clitic in settings.leading_clitics])
        lost.append(f"({elided})[{_GARBLED}]{{1,3}}(?={_LETTER})")
        self._lost = re.compile(rf"\b(?:{'|'.join(lost)})", re.IGNORECASE)
        self.loose_tail = re.compile(rf"\W?{_any_of([*heads])}(?![\w'-])", re.IGNORECASE)

    def split(self, text: str) -> list[str]:
        """The forms of the tokens, with `BREAK` for each line break or block-level HTML tag."""
        if text.isalpha() and text.isascii():
            return self._split_word(text)
        return [form for _, forms in self._tokens(text) for form in forms]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where in `text` each form of `split(text)` starts and ends."""
        places = typed_places(text, [(self._lost, _with_apostrophe)])
        return [
            (places[token.start() + start][0], places[token.start() + max(end, 1) - 1][1])
            for token, forms in self._tokens(text)
            for start, end in _spans_in(token[0], forms)
        ]

    def rejoined(self, pieces: Sequence[str]) -> str:
        """The pieces as one text if they were one word with an apostrophe, and else nothing."""
        text = " ".join(pieces)
        first, last = len(pieces[0]), len(text) - len(pieces[-1])
        spans = (lost.span() for lost in self._lost.finditer(text))
        return text if any(start < first and end >= last for start, end in spans) else ""

    def _tokens(self, text: str) -> Iterator[tuple[re.Match[str], list[str]]]:
        for token in self._token.finditer(self._lost.sub(_with_apostrophe, clean(text))):
            if not token["hyphen"]:
                yield token, self._split_word(token[0]) if token["word"] else [token[0]]

    def _split_word(self, word: str) -> list[str]:
        small = word.lower()
        if forms := self._contractions.get(small):
            if word.isupper() and len(word.strip("'")) > 1:
                return [part.upper() for part in forms]
            return [forms[0].capitalize(), *forms[1:]] if word[0].isupper() else forms.copy()
        if not word.isascii() and max(word) >= UNSPACED[0] and re.search(f"[{UNSPACED}]", word):
            return _character_pairs(word)
        if "'" not in word:
            has_inner_capital = word[1:] != small[1:] and not word.isupper()
            is_suspect = has_inner_capital or small.startswith(self._often_glued)
            return self._unglue(word) if is_suspect else [word]
        if self._has_accent_apostrophes and word.endswith("'"):
            return [unicodedata.normalize("NFC", word[:-1] + "\N{COMBINING GRAVE ACCENT}")]
        parts = self._host_and_clitic.fullmatch(word)
        return list(parts.groups()) if parts else [word]


def written_out(texts: pl.Series) -> pl.Series:
    """Forms joined by spaces, with the character pairs of unspaced scripts as text again."""
    has_pairs = texts.str.contains(f"[{UNSPACED}]{{2}} [{UNSPACED}]").arg_true()
    if has_pairs.is_empty():
        return texts
    overlap = re.compile(f"(?<=[{UNSPACED}]([{UNSPACED}])) \\1(?=[{UNSPACED}])")
    return texts.scatter(has_pairs, [overlap.sub("", text) for text in texts.gather(has_pairs)])


def _any_of(texts: Sequence[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(texts, key=len, reverse=True))) or _NEVER})"


def _with_apostrophe(lost: re.Match[str]) -> str:
    return f"{lost[lost.lastindex or 0]}'"


def _character_pairs(word: str) -> list[str]:
    """With no spaces to show the words, every two characters in a row are a token."""
    forms: list[str] = []
    for place, run in enumerate(re.split(f"([{UNSPACED}]+)", word)):
        forms += map(str.__add__, run, run[1:]) if place % 2 and run[1:] else filter(None, [run])
    return forms


def _spans_in(token: str, forms: list[str]) -> list[tuple[int, int]]:
    """Where the forms lie in their token. Those of "won't" and its like each get all of it."""
    sizes = [0 if form == BREAK != token else len(form) for form in forms]
    if sum(sizes) == len(token):
        return list(pairwise([0, *accumulate(sizes)]))
    starts = list(accumulate(forms, lambda last, form: token.find(form, last + 1), initial=-1))[1:]
    if min(starts) < 0:
        return [(0, len(token))] * len(forms)
    return [(start, start + size) for start, size in zip(starts, sizes, strict=True)]
