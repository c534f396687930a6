"""Which words a method of the paper changes, as `--select` spells it."""

import re
from dataclasses import dataclass, field

from lexadapt.runtime.errors import InputError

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
