"""Rebuild data/language_evidence.parquet: the points that each word gives to a language.

    python -m jobs.build.language_evidence TREEBANKS MOVIES

MOVIES is a Parquet file of the polarity dataset 2.0, with a `text` column. Run build_words first.
"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import polars as pl
import typer

from jobs.build.dictionary import rated_words, superlatives
from jobs.build.treebanks import Sentence, as_tokenised, read_muchocine, read_training
from lexadapt.languages.forms import fold, split_forms
from lexadapt.languages.identification import OTHER
from lexadapt.languages.morphology import load_morphology
from lexadapt.runtime.resources import DATA, read_list

# Shares of running text.
FUNCTION_WORD = 3e-4
COMMON_WORD = 3e-5
RARE_WORD = 2e-6


class Vocabulary:
    """One language's accentless words, with how often and as what they are used."""

    def __init__(self, language: str, tagged: list[Sentence], texts: Iterable[str] = ()) -> None:
        # Names and titles are left out: Spanish film reviews are full of English ones.
        words = [word for words in tagged for word in words if word.tag not in ("", "PROPN", "X")]
        counts = Counter(fold(word.form.lower()) for word in words)
        nouns = Counter(fold(word.form.lower()) for word in words if word.tag == "NOUN")
        self.not_nouns = {word for word, count in counts.items() if count > 2 * nouns[word] + 2}
        counts.update(fold(form) for text in texts for form in split_forms(text))
        self.morphology = load_morphology(language)
        self.rated = {
            fold(form)
            for word, name in rated_words(language)
            for form in inflected(word, name, language)
        }
        total = counts.total()
        self.shares = {
            word: count / total
            for word, count in counts.items()
            if word.isalpha() and (count >= 100 or self.morphology.readings(word))
        }
        for word in self.rated:
            self.shares[word] = max(self.shares.get(word, 0), RARE_WORD)

    def points(self, word: str) -> int:
        """Nouns count least, since the names of places and dishes travel between languages."""
        share = self.shares[word]
        readings = self.morphology.readings(word)
        is_noun = word not in self.not_nouns and min(
            readings, default=None
        ) in self.morphology.readings(word, "noun")
        if share > FUNCTION_WORD and not is_noun:
            return 4
        if word in self.rated or (share > COMMON_WORD and not is_noun):
            return 3
        return 1 if is_noun else 2


def main(treebanks: Path, movies: Path) -> None:
    tagged = read_training(treebanks, "es") + read_muchocine(treebanks)
    vocabularies = [
        Vocabulary("en", read_training(treebanks, "en"), pl.read_parquet(movies)["text"]),
        Vocabulary("es", [as_tokenised(sentence, "es") for sentence in tagged]),
    ]
    rows = read_list(DATA / "other_languages.tsv")
    foreign = {word for row in rows for word in row["words"].split()}
    # "está" is Portuguese and Spanish, and is looked up without its accent like any Spanish word.
    accented = Counter(word.form for words in tagged for word in words if not word.form.isascii())
    foreign = {fold(word) if accented[word] > 10 else word for word in foreign}
    limits = {row["word"]: int(row["points"]) for row in read_list(DATA / "shared_words.tsv")}
    evidence = []
    for word in sorted({*vocabularies[0].shares, *vocabularies[1].shares, *foreign}):
        language, points = weigh(word, vocabularies, word in foreign)
        evidence.append((word, language, min(points, limits.get(word, points))))
    table = pl.DataFrame(evidence, schema=["words", "language", "points"], orient="row")
    groups = table.filter(pl.col("points") > 0).group_by("language", "points").agg("words")
    groups = groups.sort("language", "points")
    groups.write_parquet(DATA / "language_evidence.parquet", compression_level=19)
    print(f"{groups['words'].list.len().sum():,} words")


def weigh(word: str, vocabularies: list[Vocabulary], is_foreign: bool) -> tuple[int, int]:
    """The language that a word speaks for, and its points."""
    english, spanish = (vocabulary.shares.get(word, 0) for vocabulary in vocabularies)
    language = int(spanish > english)
    ours, theirs = vocabularies[language], vocabularies[1 - language]
    most, least = max(english, spanish), min(english, spanish)
    if is_foreign and most < 3 * RARE_WORD and word not in ours.rated:
        return OTHER, 4 if len(word) > 3 else len(word)
    if most < 15 * least:
        return language, int(most > 4 * least)
    if len(word) == 1 or (len(word) <= 3 and (is_foreign or most < COMMON_WORD)):
        return language, int(most > COMMON_WORD or word in ours.rated)
    # A word that the other dictionary has too, such as "fiesta", may be a loan.
    if most < COMMON_WORD and any(found[0] < 2 for found in theirs.morphology.readings(word)):
        return language, 1 + (word in ours.rated)
    return language, min(ours.points(word), 3 if is_foreign else 4)


def inflected(word: str, name: str, language: str) -> list[str]:
    """A rated word and the regular forms in which reviews use it."""
    if language == "en":
        endings = {"noun": ["s"], "verb": ["s", "ed", "ing"]}.get(name, [])
        return [word, *((word if end == "s" else word.removesuffix("e")) + end for end in endings)]
    if name == "verb":
        endings = ["a", "an", "aron", "aba"] if word.endswith("ar") else ["e", "en", "io", "ieron"]
        return [word, *(word[:-2] + ending for ending in ("o", *endings))]
    forms = [word, word + ("s" if word[-1] in "aeo" else "es")]
    if name == "adj":
        forms += superlatives(word) + (
            [word[:-1] + "a", word[:-1] + "as"] if word[-1] == "o" else []
        )
    return forms


if __name__ == "__main__":
    typer.run(main)
