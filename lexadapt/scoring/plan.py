"""What to score with, settled before any review is read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypedDict

from lexadapt.lexicon.file import Lexicon, LexiconLike, has_built_in, is_built_in, load_lexicon
from lexadapt.lexicon.languages import language_code
from lexadapt.lexicon.rules import check_choices
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.memo import made_once
from lexadapt.scoring.calculator import Calculator, load_calculator
from lexadapt.text.tagging.texts import Tagging
from lexadapt.text.tagging.tokens import Tokens

_load_part = made_once(16)(load_lexicon)


class RuleOptions(TypedDict, total=False):
    """The keywords that say how a text is scored. Each is the flag of its name."""

    scorer: str | None
    without: Sequence[str]
    tagger: str | None
    lang: str | None


class ScoringOptions(RuleOptions, total=False):
    neutral: float


@dataclass(frozen=True)
class Scoring:
    """A review is scored by the part of `lexicon` in its language, or else by `built_in`."""

    lexicon: Lexicon | None
    built_in: str
    tagging: Tagging
    scorer: str | None
    without: tuple[str, ...]
    neutral: float

    def calculator(self, language: str) -> Calculator:
        own = self.lexicon
        part = _load_part(own if own and language in own.languages else self.built_in, language)
        return load_calculator(part, self.scorer, self.without)

    def can_score(self, language: str) -> bool:
        is_own = self.lexicon is not None and language in self.lexicon.languages
        return is_own or has_built_in(self.built_in, language)

    def readable(self, chunks: Iterable[Tokens]) -> Iterator[Tokens]:
        """The chunks in a language that has a lexicon."""
        return (tokens for tokens in chunks if self.can_score(tokens.language))


def plan_scoring(
    lexicon: LexiconLike = "general",
    scorer: str | None = None,
    without: Sequence[str] = (),
    neutral: float = 0.0,
    tagger: str | None = None,
    lang: str | None = None,
    translate: bool = False,
) -> Scoring:
    without = (without,) if isinstance(without, str) else tuple(without)
    check_choices(scorer, without)
    if not 0 <= neutral <= 0.5:
        raise InputError(f"--neutral is a distance from a probability of 0.5, so not {neutral}.")
    lang = language_code(lang) if lang else None
    own = None if is_built_in(lexicon) else load_lexicon(lexicon)
    tagger = tagger or (own.tagger if own else "builtin")
    if translate:
        tagging = Tagging(tagger, own.language if own else None, translates=True, original=lang)
    elif own and lang not in (None, *own.languages):
        raise InputError(f"--lang is {lang}, but the lexicon is for {', '.join(own.languages)}.")
    else:
        tagging = Tagging(tagger, lang, bool(lang), expected=own.languages if own else ())
    return Scoring(own, "general" if own else str(lexicon), tagging, scorer, without, neutral)
