"""Adapt a sentiment lexicon to your reviews, and score millions of them, explained."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexadapt.errors import InputError, LexadaptError

if TYPE_CHECKING:
    from lexadapt.api import adapt, evaluate, explain, score, score_batches, tag
    from lexadapt.embedded import register_duckdb, sentiment
    from lexadapt.lexicon.candidates import find_candidates
    from lexadapt.lexicon.combining import compare_lexicons, merge_lexicons
    from lexadapt.lexicon.diff import diff_lexicons
    from lexadapt.lexicon.file import Lexicon, load_lexicon
    from lexadapt.lexicon.formats.exporting import export_lexicon
    from lexadapt.lexicon.formats.importing import import_lexicon
    from lexadapt.lexicon.translating import translate_lexicon
    from lexadapt.store.forgetting import forget
    from lexadapt.store.nightly import run
    from lexadapt.store.queries import history, query
    from lexadapt.store.repairs import drop, rollback

__all__ = [
    "InputError",
    "LexadaptError",
    "Lexicon",
    "adapt",
    "compare_lexicons",
    "diff_lexicons",
    "drop",
    "evaluate",
    "explain",
    "export_lexicon",
    "find_candidates",
    "forget",
    "history",
    "import_lexicon",
    "load_lexicon",
    "merge_lexicons",
    "query",
    "register_duckdb",
    "rollback",
    "run",
    "score",
    "score_batches",
    "sentiment",
    "tag",
    "translate_lexicon",
]

# Imported on first use, so that `lexadapt --help` loads no engine.
_HOMES = {
    "run": "store.nightly",
    "drop": "store.repairs",
    "rollback": "store.repairs",
    "forget": "store.forgetting",
    "history": "store.queries",
    "query": "store.queries",
    "compare_lexicons": "lexicon.combining",
    "diff_lexicons": "lexicon.diff",
    "merge_lexicons": "lexicon.combining",
    "export_lexicon": "lexicon.formats.exporting",
    "import_lexicon": "lexicon.formats.importing",
    "find_candidates": "lexicon.candidates",
    "translate_lexicon": "lexicon.translating",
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
