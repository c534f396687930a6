"""What a token is. These rules run once per distinct piece of text, never once per token."""

import html
import re
import unicodedata

from lexadapt.runtime.resources import DATA, read_list

BREAK = "\n"

_CONTRACTIONS = {
    row["contraction"]: row["forms"].split()
    for path in DATA.glob("*/contractions.tsv")
    for row in read_list(path)
}
_HTML_TAGS = {
    row["tag"]: BREAK if row["is_break"] == "yes" else " "
    for row in read_list(DATA / "html_tags.tsv")
}

_TAG = re.compile(r"</?([a-z][a-z0-9]*)(?:\s[^<>=]*=[^<>]*|\s*/?)(?:>|$)", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;)*(#?\w+;)")
_APOSTROPHE = re.compile(r"[’‘ʼ′`´\x92]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\U0001f3fb-\U0001f3ff]")
_CLITIC = re.compile(r"(.+?)(n't|'s|'m|'d|'ll|'re|'ve)", re.IGNORECASE)
_QUOTE_AFTER_STOP = re.compile(r'(?<=[.!?])"(?!\S)')
_TOKEN = re.compile(
    r"""
      https?://\S+
    | (?<!\d)[:;=]['-]?(?:\)+|\(+|[dpos/|\]\[*](?![\w/]))   # emoticons
    | </?3(?!\d) | \^_*\^ | -_+-
    | \d+(?:[.,:/]\d+)+
    | (?:n|(?<![^\W_]))'(?:s|m|d|t|ll|re|ve)(?![\w'])          # a clitic typed apart
    | [^\W_]+(?:'[^\W_]+)*
    | (?<=[^\W_])(-)(?=[^\W_])                                 # a joining hyphen is dropped
    | [.!?]+ | -+ | \n | [^\s_]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_STRAIGHT_QUOTES = str.maketrans("“”„«»", '"""""')
_PLAIN_LETTERS = str.maketrans("áàâäãéèêëíìîïóòôöõúùûüç", "aaaaaeeeeiiiiooooouuuuc")


def split_forms(text: str) -> list[str]:
    """The tokens of `text`, with `BREAK` for each line break or block-level HTML tag."""
    if text.isalpha() and text.isascii():
        return _split_contraction(text)
    return [
        form
        for token in _TOKEN.finditer(clean(text))
        if not token[1]
        for form in _split_contraction(token[0])
    ]


def lower(form: str) -> str:
    """Lower case, with straight quotes."""
    return form.lower() if form.isascii() else form.lower().translate(_STRAIGHT_QUOTES)


def fold(word: str) -> str:
    """A lower-case word without its accents. The letter ñ stays."""
    return word if word.isascii() else word.translate(_PLAIN_LETTERS)


def clean(text: str) -> str:
    """`text` without HTML and invisible marks, in one normal form, with straight apostrophes."""
    text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    text = _TAG.sub(lambda tag: _HTML_TAGS.get(tag[1].lower(), tag[0]), text)
    # Apostrophes come first: NFKC would turn an acute accent into a space and a mark.
    text = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", _INVISIBLE.sub("", text)))
    return _QUOTE_AFTER_STOP.sub("”", text)


def _split_contraction(form: str) -> list[str]:
    if forms := _CONTRACTIONS.get(form.lower()):
        if form.isupper():
            return [part.upper() for part in forms]
        return [forms[0].capitalize(), *forms[1:]] if form[0].isupper() else forms.copy()
    if "'" in form and (parts := _CLITIC.fullmatch(form)):
        return list(parts.groups())
    return [form]
