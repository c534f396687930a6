"""All that has been worked out about the text seen so far, shared by every thread."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from lexadapt.languages.packs import load_pack
from lexadapt.runtime.memo import IntMap
from lexadapt.text.tagging.builtin import BuiltinTagger
from lexadapt.text.tagging.tokens import Words
from lexadapt.text.tokenising.language_points import LanguagePoints
from lexadapt.text.tokenising.vocabulary import Vocabulary

T = TypeVar("T")

# New words never stop coming, so memory stays flat only if they are forgotten now and then.
_MOST_BYTES, _MOST_BYTES_OF_POINTS = 150_000_000, 40_000_000
_BYTES_PER_GIVEN_WORD = 600


class _PerLanguage(Generic[T]):
    """Makes one thing for each language, once, whichever thread asks first."""

    def __init__(self, make: Callable[[str], T]) -> None:
        self._make = make
        self._made: dict[str, T] = {}
        self._lock = threading.Lock()

    def __call__(self, language: str) -> T:
        if language not in self._made:
            with self._lock:
                if language not in self._made:
                    self._made[language] = self._make(language)
        return self._made[language]

    def values(self) -> list[T]:
        return list(self._made.values())


class VocabularyCache:
    def __init__(self) -> None:
        self.language_points = LanguagePoints()
        self.vocabulary = vocabulary = _PerLanguage(lambda code: Vocabulary(load_pack(code)))
        self.tagger = _PerLanguage(lambda code: BuiltinTagger(vocabulary(code).forms, code))
        # The words of stored tokens and outside taggers, and their numbers by hash.
        self.given_words = _PerLanguage(lambda code: (Words(code), IntMap()))

    def estimated_bytes(self) -> int:
        """Of its larger half. A store needs both, to read tokens and to find them in texts."""
        tables = [vocabulary.estimated_bytes() for vocabulary in self.vocabulary.values()]
        given = sum(len(words.values) for words, _ in self.given_words.values())
        return max(sum(tables), _BYTES_PER_GIVEN_WORD * given)


_cache = VocabularyCache()


def current_cache() -> VocabularyCache:
    """Numbers mean something in one cache only, so keep it for the whole of a chunk."""
    if _cache.estimated_bytes() > _MOST_BYTES:
        forget_vocabulary()
    if _cache.language_points.estimated_bytes() > _MOST_BYTES_OF_POINTS:
        _cache.language_points = LanguagePoints()
    return _cache


def forget_vocabulary() -> None:
    global _cache
    _cache = VocabularyCache()
