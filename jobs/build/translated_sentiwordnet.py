"""Build data/es/sentiwordnet.parquet: python -m jobs.build.translated_sentiwordnet NLTK_DATA

SentiWordNet scores WordNet 3.0 synsets, and the Spanish WordNet names the same synsets in Spanish.
It is part of the Multilingual Central Repository 3.0, by Gonzalez-Agirre, Laparra and Rigau
(2012), under CC BY 3.0.
"""

from pathlib import Path

import polars as pl
import typer

from jobs.build.sentiwordnet import average_senses, read_synsets
from jobs.build.sources.mcr import SPANISH_WORDNET
from jobs.build.sources.wordnet import CLASS_LETTERS
from jobs.build.writing import write_table
from lexadapt.runtime.resources import DATA


def read_lemmas(nltk_data: Path) -> pl.DataFrame:
    """One row per sense of a Spanish lemma: term, pos, offset."""
    lemmas = pl.read_csv(
        nltk_data / SPANISH_WORDNET,
        separator="\t",
        has_header=False,
        comment_prefix="#",
        quote_char=None,
        infer_schema=False,
        new_columns=["synset", "relation", "term"],
    )
    synset = pl.col("synset").str.split("-")
    term = pl.col("term")
    # The tagger lemmatises "quejarse" to "quejar", so that is the term that can match.
    without_clitic = term.str.replace(r"^(\w*[aeií]r)se\b", "$1")
    return (
        lemmas.with_columns(
            pos=synset.list.last().replace_strict(CLASS_LETTERS),
            offset=synset.list.first().cast(pl.Int64),
        )
        .select(
            pl.when(pl.col("pos") == "verb").then(without_clitic).otherwise(term), "pos", "offset"
        )
        .unique()
    )


def main(nltk_data: Path) -> None:
    """Write the Spanish table from the SentiWordNet and the omw-1.4 in an nltk_data folder."""
    senses = read_lemmas(nltk_data).join(read_synsets(nltk_data), on=["pos", "offset"])
    write_table(average_senses(senses), DATA / "es" / "sentiwordnet.parquet")


if __name__ == "__main__":
    typer.run(main)
