"""Rebuild data/language_evidence.parquet: the points that each word gives to a language.

    python -m jobs.build_language_evidence TREEBANKS MOVIES

MOVIES is a Parquet file of the polarity dataset 2.0, with a `text` column. Run build_words first.
"""

from collections import Counter
from pathlib import Path

import polars as pl
import typer

from jobs.build_words import rated_words
from jobs.treebanks import Sentence, as_tokenised, read_muchocine, read_training
from lexadapt.resources import DATA, read_list
from lexadapt.tagging.language import LANGUAGES, OTHER, UNSURE
from lexadapt.tagging.morphology import load_morphology
from lexadapt.tokenising.forms import fold, split_forms

FUNCTION_WORD_SHARE = 3e-4
SEEN_ONCE = 1e-6  # about one word of either corpus


def main(treebanks: Path, movies: Path) -> None:
    english = count_words(read_training(treebanks, "en"))
    for text in pl.read_parquet(movies)["text"]:
        english.update(fold(form) for form in split_forms(text))
    tagged = read_training(treebanks, "es") + read_muchocine(treebanks)
    spanish = count_words([as_tokenised(sentence, "es") for sentence in tagged])
    shares = [word_shares(english, "en"), word_shares(spanish, "es")]
    rows = read_list(DATA / "other_languages.tsv")
    foreign = {word for row in rows for word in row["words"].split()}
    neutral = {row["word"] for row in read_list(DATA / "shared_words.tsv")}
    accented = {word.form.lower() for sentence in tagged for word in sentence if word.tag == "ADV"}
    table = pl.DataFrame(
        [
            (word, *points(word, shares, word in foreign, word in accented))
            for word in sorted({*shares[0], *shares[1], *foreign} - neutral)
        ],
        schema=["words", "language", "points"],
        orient="row",
    )
    groups = table.filter(pl.col("points") > 0).group_by("language", "points").agg("words")
    groups = groups.sort("language", "points")
    groups.write_parquet(DATA / "language_evidence.parquet", compression_level=19)
    print(groups.with_columns(pl.col("words").list.len()))


def count_words(sentences: list[Sentence]) -> Counter[str]:
    """Names and titles are left out: Spanish film reviews are full of English ones."""
    words = (word for sentence in sentences for word in sentence)
    return Counter(fold(word.form.lower()) for word in words if word.tag not in ("", "PROPN", "X"))


def word_shares(counts: Counter[str], language: str) -> dict[str, float]:
    """The share of running text of each word that is frequent, in the dictionary, or rated."""
    morphology = load_morphology(language)
    total = counts.total()
    shares = {
        word: count / total
        for word, count in counts.items()
        if word.isalpha() and (count >= 100 or (count >= 2 and morphology.readings(word)))
    }
    for word, name in rated_words(language):
        for form in inflected(fold(word), name) if language == "es" else [word]:
            shares[form] = max(shares.get(form, 0), 5 * SEEN_ONCE)
    return shares


def inflected(word: str, name: str) -> list[str]:
    """A Spanish adjective in each gender and number, plain and with -ísimo."""
    if name != "adj":
        return [word]
    stem = word.rstrip("oe")
    endings = ("o", "a", "os", "as")
    plain = [stem + ending for ending in endings] if word[-1] == "o" else [word, stem + "es"]
    stem = stem.removesuffix("i")
    for old, new in (("c", "qu"), ("g", "gu"), ("z", "c"), ("bl", "bil")):
        if stem.endswith(old):
            return plain + [f"{stem.removesuffix(old)}{new}isim{ending}" for ending in endings]
    return plain + [f"{stem}isim{ending}" for ending in endings]


def points(
    word: str, shares: list[dict[str, float]], is_foreign: bool, is_accented: bool
) -> tuple[int, int]:
    english, spanish = (share.get(fold(word) if is_accented else word, 0) for share in shares)
    language = int(spanish > english)
    most, least = max(english, spanish), min(english, spanish)
    if is_foreign and most < 2 * SEEN_ONCE:
        return OTHER, 4 if len(word) > 2 else 2
    if most < 30 * least or not most:
        return UNSURE, 0
    if is_foreign or len(word) == 1:
        return language, int(most > 20 * SEEN_ONCE)
    if most > FUNCTION_WORD_SHARE:
        return language, 4
    # A word that the other dictionary has too, such as "fiesta", may be a loan.
    is_shared = load_morphology(LANGUAGES[1 - language]).readings(word) and most < 100 * SEEN_ONCE
    return language, 1 if is_shared or len(word) == 2 else 2


if __name__ == "__main__":
    typer.run(main)
