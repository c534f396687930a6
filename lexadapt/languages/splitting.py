"""What a token is. These rules run once per distinct piece of text, never once per token."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from lexadapt.languages.apostrophes import LostApostrophes
from lexadapt.languages.cleaning import BREAK, MARKS, clean, typed_places
from lexadapt.languages.settings import PackSettings
from lexadapt.languages.unspaced import character_pairs, is_unspaced

_LETTER = r"[^\W_]"
_WORD = rf"{_LETTER}+(?:[{MARKS}]+{_LETTER}*)*"
_LINK_OR_SIGN = r"""
      https?://\S+
    | (?<!\d)[:;=]['-]?(?:\)+|\(+|[dpos/|\]\[*](?![\w/]))   # emoticons
    | </?3(?!\d) | \^_*\^ | -_+-
    | \d+(?:[.,:/]\d+)+
"""
_JOINING_HYPHEN = rf"-(?<={_LETTER}-)(?={_LETTER})"
_MARK = r"[.!?]+ | -+ | \n | [^\s_]"
_NEVER = "(?!)"
_BETWEEN_TEXTS = "\ud800"  # No text that is valid Unicode holds this.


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
        joined = f"\t{_BETWEEN_TEXTS}\t".join([*map(clean, texts), ""])
        tokens = self._token.findall(self.apostrophes.restore(joined))
        parts = self._parts_of(tokens)
        forms: list[str] = []
        ends = []
        for token in tokens:
            if token == _BETWEEN_TEXTS:
                ends.append(len(forms))
            elif token in parts:
                forms += parts[token]
            else:
                forms.append(token)
        return forms, ends

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where in `text` each form of `split(text)` starts and ends."""
        places = typed_places(text, [self.apostrophes.repair])
        tokens = [t for t in self._token.finditer(self.apostrophes.restore(clean(text))) if t[1]]
        parts = self._parts_of([token[1] for token in tokens])
        return [
            (places[token.start(1) + start][0], places[token.start(1) + max(end, 1) - 1][1])
            for token in tokens
            for start, end in _spans_in(token[1], parts.get(token[1], [token[1]]))
        ]

    def _parts_of(self, tokens: list[str]) -> dict[str, list[str]]:
        """The forms of those tokens that are not one form as they stand."""
        parts: dict[str, list[str]] = {"": []}
        suspects = []
        for token in set(tokens):
            small = token.lower()
            if small in self.contractions:
                parts[token] = _in_case_of(token, self.contractions[small])
            elif "'" in token:
                parts[token] = self._split_at_apostrophe(token)
            elif not token.isascii() and is_unspaced(token):
                parts[token] = character_pairs(token)
            elif small.startswith(self._often_glued) or (
                token != small and not token.istitle() and not token.isupper()
            ):
                suspects.append(token)
        return parts | self._unglue(suspects) if suspects else parts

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
