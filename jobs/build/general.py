"""Build data/LANGUAGE/general.parquet: python -m jobs.build.general LANGUAGE [--nltk-data DIR]

The model-labelled ratings in ratings/*.tsv come first, then the words that ratings/derived.toml
derives from them. Its `open_lists` only fill in the words that are left: VADER's (Hutto and Gilbert
2014, MIT), Bing Liu's (Hu and Liu 2004, CC BY 4.0) and SentiWordNet (Baccianella, Esuli and
Sebastiani 2010, CC BY-SA 3.0). Without --nltk-data, their rows are those of the last build.
"""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple

import polars as pl
import typer

from jobs.build.sentiwordnet import english_triplets
from jobs.build.writing import pack_path, write_table
from lexadapt.languages.packs import Pack, load_pack
from lexadapt.lexicon.schema import CUE, OPINION
from lexadapt.runtime.resources import DATA, read_list

MODEL_LABELLED = "model-labelled"
DERIVED = "adverb of a model-labelled adjective"
CUES = "model-labelled cue"
PREFIXED = "model-labelled adjective with a prefix"

CUE_POLARITIES = {"complaint": -0.75, "praise": 0.75}
# The open lists were not made for reviews alone, so their words count for less than rated ones.
VADER_FACTOR = 0.25
LIU_POLARITY = 0.5
SENTIWORDNET_FACTOR = 0.5
SENTIWORDNET_LEAST_MARGIN = 0.7


class Entry(NamedTuple):
    term: str
    pos: str
    polarity: float
    source: str


@dataclass(frozen=True)
class Derived:
    """The settings in ratings/derived.toml."""

    # The first pattern that matches an adjective's ending makes its adverb.
    adverb_endings: Sequence[Sequence[str]] = ()
    # Some languages make an adverb of any adjective. In others, "bestly" is no word.
    only_known_adverbs: bool = False
    # Written as one word with an adjective, as in "supercómodo", and how much they multiply it.
    prefixes: dict[str, float] = field(default_factory=dict)
    open_lists: Sequence[str] = ()


def read_derived(language: str) -> Derived:
    path = load_pack(language).file("ratings/derived.toml")
    return Derived(**tomllib.loads(path.read_text("utf-8") if path else ""))


def read_ratings(pack: Pack) -> list[Entry]:
    paths = sorted(pack_path(pack, "ratings").glob("*.tsv"))
    if not paths:
        raise SystemExit(f"There are no ratings in data/{pack.code}/ratings/.")
    return [
        Entry(row["term"], row.get("pos", "any"), float(row["value"]), MODEL_LABELLED)
        for path in [*paths, DATA / "emoji.tsv"]
        for row in read_list(path)
    ]


def derive_adverbs(ratings: list[Entry], derived: Derived, pack: Pack) -> list[Entry]:
    """The adverbs of clearly polar adjectives. A mild one's adverb is mostly neutral: "lately"."""
    rated = {pack.fold(entry.term) for entry in ratings}
    adverbs = []
    for term, pos, polarity, _ in ratings:
        endings = [pair for pair in derived.adverb_endings if re.search(pair[0], term)]
        if endings and pos == "adj" and abs(polarity) >= 2 and term.isalpha():
            pattern, ending = endings[0]
            adverbs.append(Entry(re.sub(pattern, ending, term, count=1), "adv", polarity, DERIVED))
    if derived.only_known_adverbs:
        is_known = pack.morphology.knows
        adverbs = [adverb for adverb in adverbs if is_known(pack.fold(adverb.term), "adv")]
    return [adverb for adverb in adverbs if pack.fold(adverb.term) not in rated]


def derive_prefixed(ratings: list[Entry], derived: Derived) -> list[Entry]:
    return [
        Entry(prefix + term, pos, max(-5.0, min(factor * polarity, 5.0)), PREFIXED)
        for prefix, factor in derived.prefixes.items()
        for term, pos, polarity, _ in ratings
        if pos == "adj" and 2 <= abs(polarity) <= 3 and term.isalpha()
    ]


def read_cues(pack: Pack) -> list[Entry]:
    """Words that judge nothing, but go with one kind of review."""
    return [
        Entry(row["term"], "any", CUE_POLARITIES[row["goes_with"]], CUES)
        for row in pack.rows("cues.tsv")
    ]


def read_vader(nltk_data: Path) -> list[Entry]:
    path = nltk_data / "sentiment" / "vader_lexicon" / "vader_lexicon.txt"
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line)
    return [
        Entry(term, "any", round(float(mean) * VADER_FACTOR, 2), "vader")
        for term, mean, *_ in rows
        if abs(float(mean)) >= 1
    ]


def read_liu(nltk_data: Path) -> list[Entry]:
    folder = nltk_data / "corpora" / "opinion_lexicon"
    return [
        Entry(term, "any", sign * LIU_POLARITY, "bing-liu")
        for name, sign in (("positive", 1), ("negative", -1))
        for term in (folder / f"{name}-words.txt").read_text(encoding="utf-8").splitlines()
    ]


def read_sentiwordnet(nltk_data: Path) -> list[Entry]:
    """Only its most one-sided adjectives: the rest is too noisy to add anything."""
    return [
        Entry(term, pos, round((positive - negative) * SENTIWORDNET_FACTOR, 2), "sentiwordnet")
        for term, pos, negative, positive in english_triplets(nltk_data).iter_rows()
        if pos == "adj" and abs(positive - negative) >= SENTIWORDNET_LEAST_MARGIN
    ]


OPEN_LISTS = {"vader": read_vader, "bing-liu": read_liu, "sentiwordnet": read_sentiwordnet}


def read_last_build(pack: Pack, source: str) -> list[Entry]:
    table = pl.read_parquet(pack_path(pack, "general.parquet")).filter(source=source)
    return [Entry(*row) for row in table.select(Entry._fields).iter_rows()]


def fill_in(entries: list[Entry], candidates: list[Entry], pack: Pack) -> list[Entry]:
    """The `candidates` that are dictionary words, and no form of a word already listed."""
    morphology = pack.morphology
    listed = {entry.term for entry in entries}
    for name in ("markers", "intensifiers"):
        listed |= {row["term"] for row in pack.rows(f"{name}.tsv")}
    added = []
    for candidate in sorted(candidates, key=lambda entry: len(entry.term)):
        term = candidate.term
        lemmas = {morphology.lemma(term, tag) for tag in ("ADJ", "NOUN", "VERB")}
        is_word = re.fullmatch("[a-z]{4,}", term) and morphology.knows(term)
        if is_word and listed.isdisjoint({term, *lemmas}):
            added.append(candidate)
            listed.add(term)
    return added


def build(language: str, nltk_data: Path | None = None) -> pl.DataFrame:
    pack, derived = load_pack(language), read_derived(language)
    entries = read_ratings(pack)
    made_up = derive_adverbs(entries, derived, pack) + derive_prefixed(entries, derived)
    # One that reads as a slip for another word would score that word.
    entries += [entry for entry in made_up if pack.keys([entry.term]) == [[pack.fold(entry.term)]]]
    for name in derived.open_lists:
        listed = OPEN_LISTS[name](nltk_data) if nltk_data else read_last_build(pack, name)
        entries += fill_in(entries, listed, pack)
    table = pl.DataFrame(entries + read_cues(pack), orient="row").with_columns(
        kind=pl.when(source=CUES).then(pl.lit(CUE)).otherwise(pl.lit(OPINION))
    )
    return table.unique(["term", "pos"], keep="first", maintain_order=True).sort("term", "pos")


def main(
    language: str,
    nltk_data: Annotated[Path | None, typer.Option(help="Holds the open lists.")] = None,
) -> None:
    """Write a language's general lexicon from its ratings."""
    table = build(language, nltk_data)
    write_table(table, pack_path(load_pack(language), "general.parquet"))
    for source, count in table["source"].value_counts(sort=True).iter_rows():
        print(f"{count:6,} {source}")


if __name__ == "__main__":
    typer.run(main)
