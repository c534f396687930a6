"""Build data/es/sentiwordnet.parquet: python -m jobs.build.translated_sentiwordnet NLTK_DATA

SentiWordNet scores WordNet 3.0 synsets, and the Spanish WordNet names the same synsets in Spanish.
It is part of the Multilingual Central Repository 3.0, by Gonzalez-Agirre, Laparra and Rigau
(2012), under CC BY 3.0.
"""

from pathlib import Path

import polars as pl
import typer

from jobs.build.sentiwordnet import WORD_CLASSES, average_senses, read_synsets
from lexadapt.runtime.files import atomic
from lexadapt.runtime.resources import DATA


def read_lemmas(nltk_data: Path) -> pl.DataFrame:
    """One row per sense of a Spanish lemma: term, pos, offset."""
    lemmas = pl.read_csv(
        nltk_data / "corpora" / "omw-1.4" / "mcr" / "wn-data-spa.tab",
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
            pos=synset.list.last().replace_strict(WORD_CLASSES),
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
    with atomic(DATA / "es" / "sentiwordnet.parquet") as draft:
        average_senses(senses).write_parquet(draft, compression="zstd", compression_level=19)


if __name__ == "__main__":
    typer.run(main)
