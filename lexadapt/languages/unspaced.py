"""Scripts that are written without spaces, whose tokens are pairs of characters."""

import re

import polars as pl

# Thai, Lao, Burmese, Khmer, kana and Chinese characters.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff"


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
