"""The words and phrases that shift their neighbours: a language's markers and intensifiers."""

from dataclasses import dataclass, replace

from lexadapt.languages.packs import Pack, load_pack
from lexadapt.scoring.marks import Mark

ROLES = {
    "negator": Mark.NEGATOR,
    "trailing negator": Mark.TRAILING_NEGATOR,
    "closing negator": Mark.CLOSING_NEGATOR,
    "negation end": Mark.NEGATION_END,
    "alternative": Mark.ALTERNATIVE,
    "light verb": Mark.LIGHT_VERB,
    "answer": Mark.ANSWER | Mark.NEGATOR,
    "sweeping": Mark.SWEEPING,
    "comparative": Mark.COMPARATIVE,
    "trailing comparative": Mark.TRAILING_COMPARATIVE,
    "irrealis": Mark.IRREALIS,
    "trailing irrealis": Mark.TRAILING_IRREALIS,
    "condition": Mark.CONDITION | Mark.IRREALIS,
    "unreal": Mark.UNREAL,
    "wish": Mark.WISH | Mark.IRREALIS,
    "trailing wish": Mark.TRAILING_WISH,
    "remedy": Mark.REMEDY,
    "trailing remedy": Mark.TRAILING_REMEDY,
    "rhetorical": Mark.RHETORICAL,
    "assertion": Mark.ASSERTION,
    "no name": Mark.NO_NAME,
    "reviewed thing": Mark.REVIEWED_THING,
    "topic": Mark.REVIEWED_THING,  # Its name in users' older packs.
    "narrative": Mark.NARRATIVE,
    "contrast": Mark.CONTRAST | Mark.BOUNDARY,
    "concession": Mark.CONCESSION | Mark.BOUNDARY,
    "boundary": Mark.BOUNDARY,
    "conjunction": Mark.CONJUNCTION | Mark.BOUNDARY,
    "plain": 0,
}
_SIDES = {
    "before": Mark.INTENSIFIES_NEXT,
    "after": Mark.INTENSIFIES_PREVIOUS,
    "both": Mark.INTENSIFIES_NEXT | Mark.INTENSIFIES_PREVIOUS,
}

Percentages = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Marker:
    term: str
    pos: str
    context: str  # What must follow the term, and is no part of it.
    marks: int = 0
    factor: float = 1.0


def read_markers(pack: Pack, own_intensifiers: Percentages = ()) -> list[Marker]:
    """One marker for all the rows that have the same term, word class and context."""
    markers: dict[Marker, Marker] = {}
    for row in [*pack.rows("markers.tsv"), *read_intensifiers(pack.code, own_intensifiers)]:
        bare = Marker(row["term"], row["pos"], row.get("context", ""))
        marker = markers.get(bare, bare)
        if "role" in row:
            markers[bare] = replace(marker, marks=marker.marks | ROLES[row["role"]])
        else:
            factor = 1 + float(row["percent"]) / 100
            markers[bare] = replace(marker, marks=marker.marks | _SIDES[row["side"]], factor=factor)
    return list(markers.values())


def read_intensifiers(language: str, own: Percentages = ()) -> list[dict[str, str]]:
    """The language's list, with a lexicon's `own` percentages in place of it or added to it."""
    rows = load_pack(language).rows("intensifiers.tsv")
    listed, percents = {row["term"] for row in rows}, dict(own)
    rows += [
        {"term": term, "pos": "any", "side": "before"} for term, _ in own if term not in listed
    ]
    return [row | {"percent": str(percents.get(row["term"], row.get("percent")))} for row in rows]
