"""Adapt a sentiment lexicon to your reviews, and score millions of them, explained."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexadapt.errors import InputError, LexadaptError

if TYPE_CHECKING:
    from lexadapt.api import adapt, evaluate, explain, score, score_batches, tag
    from lexadapt.embedded import register_duckdb, sentiment
    from lexadapt.lexicon.file import Lexicon, load_lexicon

__all__ = [
    "InputError",
    "LexadaptError",
    "Lexicon",
    "adapt",
    "evaluate",
    "explain",
    "load_lexicon",
    "register_duckdb",
    "score",
    "score_batches",
    "sentiment",
    "tag",
]

# Imported on first use, so that `lexadapt --help` loads no engine.
_HOMES = {
    "Lexicon": "lexicon.file",
    "load_lexicon": "lexicon.file",
    "register_duckdb": "embedded",
    "sentiment": "embedded",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'lexadapt' has no attribute {name!r}")
    return getattr(import_module(f"lexadapt.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
