"""Adapt a sentiment lexicon to your reviews, and score millions of them, explained."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexadapt.runtime.errors import InputError, LexadaptError

if TYPE_CHECKING:
    from lexadapt.api.adapting import adapt
    from lexadapt.api.aspects import aspect_batches, aspects
    from lexadapt.api.classifier import LexiconClassifier
    from lexadapt.api.evaluating import evaluate
    from lexadapt.api.querying import history, query
    from lexadapt.api.scoring import explain, score, score_batches
    from lexadapt.api.tagging import tag
    from lexadapt.api.topics import topic_batches, topics
    from lexadapt.lexicon.file import Lexicon, load_lexicon
    from lexadapt.pipeline.embedded import register_duckdb, sentiment
    from lexadapt.store.alerts.giving import mute
    from lexadapt.store.forgetting import forget
    from lexadapt.store.nightly import run
    from lexadapt.store.undoing import drop, rollback
    from lexadapt.tools.combining import compare_lexicons, merge_lexicons
    from lexadapt.tools.diff import diff_lexicons
    from lexadapt.tools.formats.exporting import export_lexicon
    from lexadapt.tools.formats.importing import import_lexicon
    from lexadapt.tools.translation import translate_lexicon
    from lexadapt.tools.unrated import find_candidates

__all__ = [
    "InputError",
    "LexadaptError",
    "Lexicon",
    "LexiconClassifier",
    "adapt",
    "aspect_batches",
    "aspects",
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
    "mute",
    "query",
    "register_duckdb",
    "rollback",
    "run",
    "score",
    "score_batches",
    "sentiment",
    "tag",
    "topic_batches",
    "topics",
    "translate_lexicon",
]

# Imported on first use, so that `lexadapt --help` loads no engine.
_HOMES = {
    "adapt": "api.adapting",
    "aspects": "api.aspects",
    "aspect_batches": "api.aspects",
    "topics": "api.topics",
    "topic_batches": "api.topics",
    "LexiconClassifier": "api.classifier",
    "evaluate": "api.evaluating",
    "explain": "api.scoring",
    "score": "api.scoring",
    "score_batches": "api.scoring",
    "tag": "api.tagging",
    "run": "store.nightly",
    "drop": "store.undoing",
    "rollback": "store.undoing",
    "forget": "store.forgetting",
    "mute": "store.alerts.giving",
    "history": "api.querying",
    "query": "api.querying",
    "compare_lexicons": "tools.combining",
    "diff_lexicons": "tools.diff",
    "merge_lexicons": "tools.combining",
    "export_lexicon": "tools.formats.exporting",
    "import_lexicon": "tools.formats.importing",
    "find_candidates": "tools.unrated",
    "translate_lexicon": "tools.translation",
    "Lexicon": "lexicon.file",
    "load_lexicon": "lexicon.file",
    "register_duckdb": "pipeline.embedded",
    "sentiment": "pipeline.embedded",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lexadapt' has no attribute {name!r}")
    return getattr(import_module(f"lexadapt.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
