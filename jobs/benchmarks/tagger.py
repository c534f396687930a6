"""Print the built-in tagger's accuracy on the gold tokens of the test treebanks.

python -m jobs.benchmarks.tagger TREEBANKS
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
import typer

from jobs.build.tagger_examples import without_accents
from jobs.build.treebanks import TEST_FILES, Sentence, read_treebank
from lexadapt.languages.forms import fold
from lexadapt.languages.morphology import WORD_CLASSES, Morphology, load_morphology
from lexadapt.text.tagging.model import Model, load_model

TYPINGS: dict[str, Callable[[str], str]] = {
    "as written": str,
    "lower case": str.lower,
    "upper case": str.upper,
    "no accents": without_accents,
}


def main(treebanks: Path) -> None:
    rows = []
    for language, name in TEST_FILES.items():
        sentences = read_treebank(treebanks, name)
        for typing, retype in TYPINGS.items():
            tokens = compare(sentences, retype, load_model(language), load_morphology(language))
            rows.append(
                accuracy(tokens).select(
                    pl.lit(name).alias("treebank"), pl.lit(typing).alias("text"), pl.all()
                )
            )
    with pl.Config(tbl_formatting="MARKDOWN", tbl_cols=-1, tbl_width_chars=160, float_precision=2):
        print(pl.concat(rows))


def compare(
    sentences: list[Sentence], retype: Callable[[str], str], model: Model, morphology: Morphology
) -> pl.DataFrame:
    """A row per token, with our tag, lemma and mood beside the gold ones."""
    words = [word for sentence in sentences for word in sentence]
    forms = [retype(word.form) for word in words]
    numbers = np.repeat(np.arange(len(sentences), dtype=np.int32), list(map(len, sentences)))
    chosen = model.choose(model.describe(forms), np.arange(len(forms), dtype=np.int32), numbers)
    rows = []
    for word, form, label in zip(words, forms, chosen, strict=True):
        tag, mood = model.labels[label]
        lemma = fold(morphology.lemma(morphology.spelling(form), tag))
        rows.append((form, tag, lemma, mood, word.tag, fold(word.lemma) or None, word.mood))
    names = ["form", "tag", "lemma", "mood", "gold_tag", "gold_lemma", "gold_mood"]
    return pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")


def accuracy(tokens: pl.DataFrame) -> pl.DataFrame:
    """Percentages. Mood is over gold finite verbs; irrealis is Sub, Cnd or Imp."""
    ours, gold = (
        pl.col(name).replace_strict(WORD_CLASSES, default="other") for name in ("tag", "gold_tag")
    )
    found, wanted = (pl.col(name).is_in(["Sub", "Cnd", "Imp"]) for name in ("mood", "gold_mood"))
    has_moods = pl.col("mood").is_not_null().any()
    is_right = pl.col("mood").eq_missing(pl.col("gold_mood"))
    shares = tokens.select(
        word_class=(ours == gold).mean(),
        tag=(pl.col("tag") == pl.col("gold_tag")).mean(),
        lemma=(pl.col("lemma") == pl.col("gold_lemma")).mean(),
        mood=pl.when(has_moods).then(is_right.filter(pl.col("gold_mood").is_not_null()).mean()),
        irrealis_precision=pl.when(has_moods).then((found & wanted).sum() / found.sum()),
        irrealis_recall=pl.when(has_moods).then((found & wanted).sum() / wanted.sum()),
    )
    return shares * 100


if __name__ == "__main__":
    typer.run(main)
