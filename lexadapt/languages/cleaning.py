"""Undoes what scrapers, exports and keyboards do to text."""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence

from lexadapt.runtime.resources import DATA, read_list

BREAK = "\n"
# Combining marks, as the inside of a character class. `\w` lacks them, and Hindi is full of them.
MARKS = "".join(c for c in map(chr, range(0x300, 0x1100)) if unicodedata.category(c)[0] == "M")
MARKS += "\u17b4-\u17d3\u1ab0-\u1aff\u1dc0-\u1dff\u3099\u309a"

Repair = tuple[re.Pattern[str], Callable[[re.Match[str]], str]]

_HTML_TAGS = {
    row["tag"]: BREAK if row["is_break"] == "yes" else " "
    for row in read_list(DATA / "html_tags.tsv")
}
_ESCAPES = {"n": BREAK, "r": " ", "t": " ", "'": "'", '"': '"'}
_HARMLESS = "".join(sorted({*map(chr, range(32, 127)), "\n"} - set('&<\\`"')))
_MAY_NEED_REPAIR = re.compile(f"[^{re.escape(_HARMLESS)}]")
# What scrapers in a Chinese locale make of a curly apostrophe and the letter after it.
_WITH_APOSTROPHE = dict(zip("檚檛檓檇檙檝檒", ("'" + letter for letter in "stmdrvl"), strict=True))
_NORMAL = "\x00-\x7f\xc0-\u0131\u0400-\u045f\u3041-\u3096\u30a1-\u30fc\u4e00-\u9fff"
# With skin tones, and the tags that make a black flag Scotland's.
_INVISIBLE = (
    "\u00ad\u200b-\u200f\u2060\u20e3\ufe0e\ufe0f\ufeff\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"
)
_COMPOSING = f"[{MARKS}\u1160-\u11ff\uff9e\uff9f]"
# What is left of an apostrophe after a slip of the finger or a wrong encoding.
_GARBLED = ";\ufffd"
_STAND_INS = f"""'"?,.*{_GARBLED}"""
_WORD_BEFORE = re.compile(r"\w*\Z")
_LONGEST_HEAD = 12


def _unescape(escape: re.Match[str]) -> str:
    return _ESCAPES[escape[1]] if escape[1] else chr(int(escape[2], 16))


def _decode_again(garbled: re.Match[str]) -> str:
    import ftfy

    return ftfy.fix_encoding(garbled[0])


_REPAIRS: list[Repair] = [
    # A typed "\n" or "\u2019", but not the path "C:\new".
    (re.compile(r"""(?<!\b[A-Z]:)\\{1,4}(?:([nrt'"])|u((?![dD])[0-9a-fA-F]{4}))"""), _unescape),
    (re.compile(r"&(?:amp;)*(#?\w{1,32};)"), lambda entity: html.unescape(f"&{entity[1]}")),
    # ftfy judges by the letters on either side.
    (re.compile("[a-zA-Z]{0,3}[^\x00-\x7f]{2,99}[a-zA-Z]{0,3}"), _decode_again),
    (re.compile("鈥([^\x00-\u024f]?)"), lambda mark: _WITH_APOSTROPHE.get(mark[1], " ")),
    (re.compile("â€\ufffd?"), lambda _: '"'),  # A closing quote whose last byte was lost.
    (
        re.compile(r"</?([a-z][a-z0-9]*)(?:\s[^<>=]*=[^<>]*|\s*/?)(?:>|$)", re.IGNORECASE),
        lambda tag: _HTML_TAGS.get(tag[1].lower(), tag[0]),
    ),
    (
        re.compile(f"[{_INVISIBLE}]+"),
        lambda _: "",
    ),
    # Apostrophes come first: NFKC would turn an acute accent into a space and a mark.
    (re.compile("[’‘ʼ′`´\x92]"), lambda _: "'"),
    # A letter at a time, since normalising takes the square of the number of marks in a row.
    (
        re.compile(f".?{_COMPOSING}{{1,30}}|[^{_NORMAL}]"),
        lambda letter: unicodedata.normalize("NFKC", letter[0]),
    ),
    (re.compile(r'(?<=[.!?])"(?!\S)'), lambda _: "”"),
]


def clean(text: str) -> str:
    """`text` without HTML and invisible marks, in one normal form, with straight apostrophes."""
    if _MAY_NEED_REPAIR.search(text):
        for pattern, replace in _REPAIRS:
            text = pattern.sub(replace, text)
    return text


def shared_ends(one: str, other: str) -> tuple[int, int]:
    """How many characters two texts share at the start, and how many more at the end."""
    head, tail, most = 0, 0, min(len(one), len(other))
    while head < most and one[head] == other[head]:
        head += 1
    while head + tail < most and one[~tail] == other[~tail]:
        tail += 1
    return head, tail


def typed_places(text: str, more_repairs: Sequence[Repair]) -> list[tuple[int, int]]:
    """Where in `text` each character comes from, once it is cleaned and has had `more_repairs`."""
    places = [(place, place + 1) for place in range(len(text))]
    for pattern, replace in (*_REPAIRS, *more_repairs):
        moved: list[tuple[int, int]] = []
        done = 0
        for found in pattern.finditer(text):
            old, new = found[0], replace(found)
            head, tail = shared_ends(old, new) if len(new) > 1 else (0, 0)
            start, end = found.start() + head, found.end() - tail
            source = places[min(start, found.end() - 1)][0], places[max(end - 1, found.start())][1]
            moved += places[done:start] + [source] * (len(new) - head - tail)
            done = end
        text, places = pattern.sub(replace, text), moved + places[done:]
    return places


class LostApostrophes:
    """Puts back the apostrophe of "don t", "don?t" and "l;hôtel".

    Where a pack lists "dont" as "do n't", "don" and "t" with anything between are that too.
    """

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
