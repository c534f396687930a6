"""Print the built-in tagger's accuracy on the gold tokens of a language's test treebank.

python -m jobs.build.evaluate_tagger TREEBANKS LANGUAGE [--treebank NAME] [--errors]
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
import typer

from jobs.build.recipe import read_recipe
from jobs.build.spellings import without_accents
from jobs.build.treebanks import Sentence, read_treebank
from lexadapt.languages.cleaning import BREAK
from lexadapt.languages.morphology import WORD_CLASSES, Morphology
from lexadapt.languages.packs import load_pack
from lexadapt.text.tagging.model import LABELS, TaggerModel, load_model

TYPINGS: dict[str, Callable[[str], str]] = {
    "as written": str,
    "lower case": str.lower,
    "upper case": str.upper,
    "no accents": without_accents,
}


def main(treebanks: Path, language: str, treebank: str | None = None, errors: bool = False) -> None:
    pack, model = load_pack(language), load_model(language)
    if not model:
        raise SystemExit(f"The pack for {language} has no tagger yet.")
    sentences = read_treebank(treebanks, treebank or read_recipe(pack).test)
    tokens = {
        typing: compare(sentences, retype, model, pack.morphology)
        for typing, retype in TYPINGS.items()
    }
    rows = [accuracy(each).select(pl.lit(name).alias("text"), "*") for name, each in tokens.items()]
    with pl.Config(
        tbl_formatting="MARKDOWN", tbl_cols=-1, tbl_rows=-1, tbl_width_chars=160, fmt_str_lengths=99
    ):
        print(pl.concat(rows).with_columns(pl.exclude("text").round(2)))
        if errors:
            print(commonest_errors(tokens["as written"]))


def compare(
    sentences: list[Sentence],
    retype: Callable[[str], str],
    model: TaggerModel,
    morphology: Morphology,
) -> pl.DataFrame:
    """A row per token, with our tag, lemma and mood beside the gold ones."""
    words = [word for sentence in sentences for word in sentence]
    forms = [retype(word.form) for word in words]
    spellings = morphology.spellings(forms)
    numbers = np.repeat(np.arange(len(sentences), dtype=np.int32), list(map(len, sentences)))
    votes = model.describe([BREAK, *forms], [BREAK, *spellings])
    chosen = model.choose(votes, np.arange(1, len(forms) + 1, dtype=np.int32), numbers)
    tags = [LABELS[label][0] for label in chosen]
    columns = {
        "form": forms,
        "tag": tags,
        "lemma": list(map(morphology.fold, morphology.lemmas(spellings, tags))),
        "mood": [LABELS[label][1] for label in chosen],
        "gold_tag": [word.tag for word in words],
        "gold_lemma": [morphology.fold(word.lemma) or None for word in words],
        "gold_mood": [word.mood for word in words],
    }
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))


def commonest_errors(tokens: pl.DataFrame) -> pl.DataFrame:
    wrong = tokens.filter(_word_class("tag") != _word_class("gold_tag"))
    examples = pl.col("form").str.to_lowercase().value_counts(sort=True).head(8).struct[0]
    kinds = wrong.group_by("gold_tag", "tag").agg(pl.len(), examples.str.join(" "))
    return kinds.sort("len", descending=True).head(20)


def _word_class(column: str) -> pl.Expr:
    return pl.col(column).replace_strict(WORD_CLASSES, default="other")


def accuracy(tokens: pl.DataFrame) -> pl.DataFrame:
    """Percentages. Mood is over gold finite verbs; irrealis is Sub, Cnd or Imp."""
    found, wanted = (pl.col(name).is_in(["Sub", "Cnd", "Imp"]) for name in ("mood", "gold_mood"))
    has_moods = pl.col("mood").is_not_null().any()
    is_right = pl.col("mood").eq_missing(pl.col("gold_mood"))
    shares = tokens.select(
        word_class=(_word_class("tag") == _word_class("gold_tag")).mean(),
        tag=(pl.col("tag") == pl.col("gold_tag")).mean(),
        lemma=(pl.col("lemma") == pl.col("gold_lemma")).mean(),
        mood=pl.when(has_moods).then(is_right.filter(pl.col("gold_mood").is_not_null()).mean()),
        irrealis_precision=pl.when(has_moods).then((found & wanted).sum() / found.sum()),
        irrealis_recall=pl.when(has_moods).then((found & wanted).sum() / wanted.sum()),
    )
    return shares * 100


if __name__ == "__main__":
    typer.run(main)
