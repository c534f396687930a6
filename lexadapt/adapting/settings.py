"""What to adapt and how, checked before any review is read."""

import re
from dataclasses import dataclass, field, replace

from lexadapt.lexicon.file import LexiconLike
from lexadapt.runtime.errors import InputError
from lexadapt.scoring.plan import plan_scoring
from lexadapt.text.tagging.texts import Tagging

METHODS = ("fit", "flip", "objective-flip", "shift", "delta-score")

_NUMBER = r"([-+]?(?:\d+\.?\d*|\.\d+))"
_PART = re.compile(rf"(top|threshold|middle):{_NUMBER}(?:%|,{_NUMBER})?")


@dataclass(frozen=True)
class Step:
    """A selection's file in `sql/adapt/`, and its parameters."""

    name: str
    parameters: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Selection:
    """Which words to update, and which to make objective."""

    disagreeing: Step | None = None
    middle: Step | None = None
    is_iterative: bool = False


@dataclass(frozen=True)
class Settings:
    """With no `method`, it is fit, or delta-score where there is a `select`."""

    base: LexiconLike = "general"
    method: str | None = None
    select: str | None = None

    def __post_init__(self) -> None:
        method = (self.method or ("delta-score" if self.select else "fit")).lower()
        if method not in METHODS:
            raise InputError(f"Unknown method {self.method!r}. Choose from {', '.join(METHODS)}.")
        if method == "fit" and self.select:
            raise InputError(
                "--method fit weighs every word, so it takes no --select. "
                f"That is for {', '.join(METHODS[1:])}."
            )
        object.__setattr__(self, "method", method)
        if method != "fit":
            object.__setattr__(self, "select", self.select or "threshold:5")
            parse_selection(str(self.select))

    @property
    def needs_word_counts(self) -> bool:
        return self.method != "fit"

    def tagging(self, tagger: str | None = None, lang: str | None = None) -> Tagging:
        """Reviews are tagged as they would be for scoring with the base."""
        tagging = plan_scoring(self.base, tagger=tagger, lang=lang).tagging
        return replace(tagging, language=tagging.language or next(iter(tagging.expected), None))


def parse_selection(select: str) -> Selection:
    parts = re.split(r"\+(?=[a-z])", "".join(select.lower().split()))
    selections = [_parse_part(part) for part in parts]
    match selections:
        case [Selection() as only]:
            return only
        case [Selection(middle=None) as main, Selection(middle=Step() as middle)] | [
            Selection(middle=Step() as middle),
            Selection(middle=None) as main,
        ]:
            return Selection(main.disagreeing, middle, main.is_iterative)
    raise InputError(
        f"Cannot read --select {select!r}. Write top:10 (a percentage), threshold:5, "
        "threshold:-8,5 or iterative. middle:5 or middle:-1,2 may stand alone or follow a +."
    )


def _parse_part(part: str) -> Selection | None:
    if part == "iterative":
        return Selection(Step("select_threshold", {"low": 0, "high": 0}), is_iterative=True)
    if not (found := _PART.fullmatch(part)):
        return None
    match found[1], sorted(float(number) for number in found.groups()[1:] if number):
        case "top", [percent] if 0 < percent <= 100:
            return Selection(Step("select_top", {"percent": percent}))
        case "threshold", [bound] if bound >= 0:
            return Selection(Step("select_threshold", {"low": -bound, "high": bound}))
        case "threshold", [low, high] if low <= 0 <= high:
            return Selection(Step("select_threshold", {"low": low, "high": high}))
        case "middle", [percent] if 0 < percent <= 100:
            return Selection(middle=Step("select_middle_percent", {"percent": percent}))
        case "middle", [low, high]:
            return Selection(middle=Step("select_middle_band", {"low": low, "high": high}))
    return None
