"""The senses that reviews often speak of, and the words for each in a language's `topics.tsv`."""

from collections import defaultdict
from functools import cache

from lexadapt.languages.packs import load_pack, pack_codes
from lexadapt.runtime.resources import DATA, read_list

_SENSES = read_list(DATA / "topics.tsv")
# A sense is `specific`, a `quality` of other things, too `broad` to be a topic alone, or `empty`.
ROLES = {row["sense"]: row["role"] for row in _SENSES}
# What is not clean is dirty.
DENIED = {row["sense"]: row["denied"] for row in _SENSES if row["denied"]}


@cache
def listed_senses(language: str) -> dict[str, list[str]]:
    """The senses that each listed word or phrase may have."""
    senses = defaultdict(list)
    for row in load_pack(language).rows("topics.tsv"):
        for word in row["words"].split(", "):
            senses[word].append(row["sense"])
    return {word: ["filler"] for word in words_with_roles(language, ("verdict",))} | senses


def words_with_roles(language: str, roles: tuple[str, ...]) -> list[str]:
    """Words that extraction knows, such as verdicts."""
    rows = load_pack(language).rows("aspects/words.tsv")
    return [word for row in rows if row["role"] in roles for word in row["terms"].split(", ")]


@cache
def first_words() -> dict[str, list[str]]:
    """The plainest word for each sense, in each language."""
    words = defaultdict(list)
    for code in pack_codes():
        for row in load_pack(code).rows("topics.tsv"):
            words[row["sense"]].append(row["words"].split(", ")[0])
    return dict(words)


@cache
def denial(language: str) -> str:
    """What stands before a word that is denied: "not "."""
    listed = listed_senses(language).items()
    return next((f"{word} " for word, senses in listed if senses == ["not"]), "not ")
