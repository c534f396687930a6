"""Build data/LANGUAGE/general.parquet: python -m jobs.build.general en|es --nltk-data DIR

The model-labelled ratings come first. Open lists only fill in the English words they leave out:
VADER's (Hutto and Gilbert 2014, MIT), Bing Liu's (Hu and Liu 2004, CC BY 4.0) and SentiWordNet
(Baccianella, Esuli and Sebastiani 2010, CC BY-SA 3.0).
"""

import re
from pathlib import Path
from typing import Annotated, NamedTuple

import polars as pl
import typer

from jobs.build.sentiwordnet import average_senses, read_synsets
from lexadapt.languages.forms import fold
from lexadapt.languages.morphology import load_morphology
from lexadapt.runtime.files import atomic
from lexadapt.runtime.resources import DATA, read_list

MODEL_LABELLED = "model-labelled"
DERIVED = "adverb of a model-labelled adjective"
PREFIXED = "model-labelled adjective with a prefix"

# The first pattern that matches an adjective's ending makes its adverb.
ADVERB_ENDINGS = {
    "en": [("ic$", "ically"), ("(?<=[bpt])le$", "ly"), ("ll$", "lly"), ("y$", "ily"), ("$", "ly")],
    "es": [("o$", "amente"), ("$", "mente")],
}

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


def read_ratings(language: str) -> list[Entry]:
    paths = [*sorted((DATA / language / "ratings").glob("*.tsv")), DATA / "emoji.tsv"]
    return [
        Entry(row["term"], row.get("pos", "any"), float(row["value"]), MODEL_LABELLED)
        for path in paths
        for row in read_list(path)
    ]


def derive_adverbs(ratings: list[Entry], language: str) -> list[Entry]:
    """The adverbs of clearly polar adjectives. A mild one's adverb is mostly neutral: "lately"."""
    rated = {entry.term for entry in ratings}
    adverbs = []
    for term, pos, polarity, _ in ratings:
        if pos == "adj" and abs(polarity) >= 2 and term.isalpha():
            ending = next(pair for pair in ADVERB_ENDINGS[language] if re.search(pair[0], term))
            adverbs.append(Entry(re.sub(*ending, term), "adv", polarity, DERIVED))
    # Any Spanish adjective takes -mente, but "bestly" is no word.
    is_word = load_morphology(language).readings
    return [
        adverb
        for adverb in adverbs
        if adverb.term not in rated and (language == "es" or is_word(fold(adverb.term), "adv"))
    ]


def derive_prefixed(ratings: list[Entry]) -> list[Entry]:
    """Spanish writes "super" as one word with its adjective: "supercómodo"."""
    return [
        Entry(f"super{term}", pos, max(-5.0, min(1.25 * polarity, 5.0)), PREFIXED)
        for term, pos, polarity, _ in ratings
        if pos == "adj" and 2 <= abs(polarity) <= 3 and term.isalpha()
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
    senses = read_synsets(nltk_data).explode("terms").rename({"terms": "term"})
    return [
        Entry(term, pos, round((positive - negative) * SENTIWORDNET_FACTOR, 2), "sentiwordnet")
        for term, pos, negative, positive in average_senses(senses).iter_rows()
        if pos == "adj" and abs(positive - negative) >= SENTIWORDNET_LEAST_MARGIN
    ]


def fill_in(entries: list[Entry], candidates: list[Entry]) -> list[Entry]:
    """The English `candidates` that are dictionary words, and no form of a word already listed."""
    morphology = load_morphology("en")
    listed = {entry.term for entry in entries}
    for name in ("markers", "intensifiers"):
        listed |= {row["term"] for row in read_list(DATA / "en" / f"{name}.tsv")}
    added = []
    for candidate in sorted(candidates, key=lambda entry: len(entry.term)):
        term = candidate.term
        lemmas = {morphology.lemma(term, tag) for tag in ("ADJ", "NOUN", "VERB")}
        is_word = re.fullmatch("[a-z]{4,}", term) and morphology.readings(term)
        if is_word and listed.isdisjoint({term, *lemmas}):
            added.append(candidate)
            listed.add(term)
    return added


def build(language: str, nltk_data: Path | None) -> pl.DataFrame:
    entries = read_ratings(language)
    entries += derive_adverbs(entries, language)
    if language == "es":
        entries += derive_prefixed(entries)
    else:
        if nltk_data is None:
            raise typer.BadParameter("English needs --nltk-data.")
        for read in (read_vader, read_liu, read_sentiwordnet):
            entries += fill_in(entries, read(nltk_data))
    table = pl.DataFrame(entries, orient="row")
    return table.unique(["term", "pos"], keep="first", maintain_order=True).sort("term", "pos")


def main(
    language: str,
    nltk_data: Annotated[Path | None, typer.Option(help="Holds the open English lists.")] = None,
) -> None:
    """Write a language's general lexicon from its ratings."""
    if language not in ADVERB_ENDINGS:
        raise typer.BadParameter(f"Choose a language from {', '.join(ADVERB_ENDINGS)}.")
    table = build(language, nltk_data)
    with atomic(DATA / language / "general.parquet") as draft:
        table.write_parquet(draft, compression="zstd", compression_level=19)
    for source, count in table["source"].value_counts(sort=True).iter_rows():
        print(f"{count:6,} {source}")


if __name__ == "__main__":
    typer.run(main)
