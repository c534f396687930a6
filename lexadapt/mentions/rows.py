"""The former name of `extraction`, until the store has switched."""

import polars as pl

from lexadapt.mentions.extraction import ASPECT_SCHEMA as SCHEMA
from lexadapt.mentions.extraction import Extraction
from lexadapt.mentions.sets import AspectSet
from lexadapt.scoring.calculator import Calculator
from lexadapt.text.tagging.tokens import Tokens

__all__ = ["SCHEMA", "find_mentions"]


def find_mentions(
    tokens: Tokens, texts: pl.Series, calculator: Calculator, aspects: AspectSet
) -> pl.DataFrame:
    return Extraction(tokens, calculator, aspects).aspects(texts)
