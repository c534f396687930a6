"""Build data/en/sentiwordnet.parquet: python -m jobs.build.sentiwordnet NLTK_DATA

SentiWordNet 3.0 is by Baccianella, Esuli and Sebastiani (2010), under CC BY-SA 3.0.
"""

from pathlib import Path

import polars as pl
import typer

from jobs.build.sources.wordnet import CLASS_LETTERS
from jobs.build.writing import write_table
from lexadapt.runtime.resources import DATA


def read_synsets(nltk_data: Path) -> pl.DataFrame:
    """One row per synset: pos, offset (its WordNet 3.0 number), negative, positive, terms."""
    synsets = pl.read_csv(
        nltk_data / "corpora" / "sentiwordnet" / "SentiWordNet_3.0.0.txt",
        separator="\t",
        has_header=False,
        comment_prefix="#",
        quote_char=None,
        infer_schema=False,
        new_columns=["pos", "offset", "positive", "negative", "terms", "gloss"],
    )
    return synsets.drop_nulls("offset").select(
        pl.col("pos").replace_strict(CLASS_LETTERS),
        pl.col("offset").cast(pl.Int64),
        pl.col("negative", "positive").cast(pl.Float64),
        pl.col("terms").str.replace_all(r"#\d+", "").str.split(" "),
    )


def average_senses(senses: pl.DataFrame) -> pl.DataFrame:
    """From a row per (term, pos, sense) to a row per (term, pos), by the plain mean.

    The objective part of the triplet is 1 - negative - positive.
    """
    return (
        senses.with_columns(pl.col("term").str.to_lowercase().str.replace_all("_", " "))
        .group_by("term", "pos")
        .agg(pl.col("negative", "positive").mean().round(6))
        .sort("term", "pos")
    )


def english_triplets(nltk_data: Path) -> pl.DataFrame:
    return average_senses(read_synsets(nltk_data).explode("terms").rename({"terms": "term"}))


def main(nltk_data: Path) -> None:
    """Write the English table from the SentiWordNet in an nltk_data folder."""
    # The paper's Penn tags make "not" an adverb, where Universal POS has it as a particle.
    pos = pl.when(term="not").then(pl.lit("any")).otherwise("pos").alias("pos")
    write_table(english_triplets(nltk_data).with_columns(pos), DATA / "en" / "sentiwordnet.parquet")


if __name__ == "__main__":
    typer.run(main)
