"""Old names, until their last callers use a pack."""

from lexadapt.languages.cleaning import clean
from lexadapt.languages.packs import load_pack
from lexadapt.languages.spelling import lower

__all__ = ["clean", "fold", "lower", "split_forms"]


def fold(word: str) -> str:
    return load_pack("en").fold(word)


def split_forms(text: str) -> list[str]:
    return load_pack("en").split(text)
