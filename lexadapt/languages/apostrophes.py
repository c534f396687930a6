"""Puts back the apostrophe of "don t", "don?t" and "l;hôtel"."""

import re
from collections.abc import Sequence

from lexadapt.languages.cleaning import Repair

# What is left of an apostrophe after a slip of the finger or a wrong encoding.
_GARBLED = ";\ufffd"
_STAND_INS = f"""'"?,.*{_GARBLED}"""
_WORD_BEFORE = re.compile(r"\w*\Z")
_LONGEST_HEAD = 12


class LostApostrophes:
    """Where a pack lists "dont" as "do n't", "don" and "t" with anything between are that too."""

    def __init__(self, contractions: dict[str, list[str]], leading_clitics: Sequence[str]) -> None:
        self._elided = {clitic.removesuffix("'") for clitic in leading_clitics}
        self._pairs = set()
        for typed, forms in contractions.items():
            _, apostrophe, tail = forms[-1].rpartition("'")
            if apostrophe and tail and "'" not in typed and typed.endswith(tail):
                self._pairs.add((typed.removesuffix(tail), tail))
        self._heads = tuple({head for head, _ in self._pairs})
        tails = "|".join(sorted({re.escape(tail) for _, tail in self._pairs})) or "(?!)"
        tail = rf"(?i:({tails}))(?![\w'-])"
        # It starts with one class of characters, which a regex engine scans for quickly.
        gap = rf"[{_STAND_INS}â ](?<=\w.)(?:[{_STAND_INS} ]{{0,4}}(?={tail})|(?<=[{_GARBLED}]))"
        self.repair: Repair = re.compile(gap), self._fill
        self.match_tail = re.compile(rf"\W?{tail}").match

    def restore(self, text: str) -> str:
        return self.repair[0].sub(self._fill, text)

    def rejoined(self, pieces: Sequence[str]) -> str:
        """The pieces as one text if they were one word with an apostrophe, and else nothing."""
        if not pieces[0].rstrip(f"{_STAND_INS}â ").lower().endswith(self._heads):
            return ""
        text = " ".join(pieces)
        first, last = len(pieces[0]), len(text) - len(pieces[-1])
        gaps = (gap for gap in self.repair[0].finditer(text) if self._fill(gap) != gap[0])
        return text if any(gap.start() <= first and gap.end() >= last for gap in gaps) else ""

    def _fill(self, gap: re.Match[str]) -> str:
        before = _WORD_BEFORE.search(gap.string, max(gap.start() - _LONGEST_HEAD, 0), gap.start())
        head = before[0].lower() if before else ""
        if gap[1]:
            return "'" if (head, gap[1].lower()) in self._pairs else gap[0]
        is_elision = head in self._elided and gap.string[gap.end() : gap.end() + 1].isalpha()
        return "'" if is_elision else gap[0]
