"""The senses that reviews often speak of, and the words for each in a language's `topics.tsv`."""

from collections import defaultdict
from functools import cache

from lexadapt.languages.packs import load_pack
from lexadapt.runtime.resources import DATA, read_list

_SENSES = read_list(DATA / "topics.tsv")
# A sense is `specific`, a `quality` of other things, too `broad` to be a topic alone, or `empty`.
ROLES = {row["sense"]: row["role"] for row in _SENSES}
# What is not clean is dirty.
DENIED = {row["sense"]: row["denied"] for row in _SENSES if row["denied"]}
# A word of either side, close to one of the other, makes the sense: "charged my card twice".
MADE_OF = {
    row["sense"]: [side.split(", ") for side in row["made_of"].split(" + ")]
    for row in _SENSES
    if row["made_of"]
}


@cache
def listed_senses(language: str) -> dict[str, list[str]]:
    """The senses that each listed word or phrase may have."""
    senses = defaultdict(list)
    others = [row for row in read_list(DATA / "other_topics.tsv") if row["language"] == language]
    for row in load_pack(language).rows("topics.tsv") or others:
        for word in filter(None, row["words"].split(", ")):
            senses[word].append(row["sense"])
    return {word: ["filler"] for word in words_with_roles(language, ("verdict",))} | senses


def words_with_roles(language: str, roles: tuple[str, ...]) -> list[str]:
    """Words that extraction knows, such as verdicts."""
    rows = load_pack(language).rows("aspects/words.tsv")
    return [word for row in rows if row["role"] in roles for word in row["terms"].split(", ")]


@cache
def plain_words(language: str) -> dict[str, str]:
    """The first word that is listed for each sense."""
    rows = load_pack(language).rows("topics.tsv")
    return {row["sense"]: row["words"].split(", ")[0] for row in rows if row["words"]}


@cache
def complaint_names(language: str) -> dict[str, str]:
    """What to call a sense that is a fault by itself: "long wait". `filler` has any bad verdict."""
    rows = load_pack(language).rows("topics.tsv")
    return {row["sense"]: row["complaint"] for row in rows if row.get("complaint")}


def denial(language: str) -> str:
    """What stands before a word that is denied: "not "."""
    return plain_words(language).get("not", "not") + " "
