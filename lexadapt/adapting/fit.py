"""Polarities fitted to the labels."""

from dataclasses import asdict

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from lexadapt import database
from lexadapt.adapting.calibration import calibrate
from lexadapt.adapting.counts import tally
from lexadapt.adapting.sample import Sample
from lexadapt.lexicon.file import Lexicon
from lexadapt.scoring.calculator import Calculator
from lexadapt.scoring.rules import Rules


def adapt_by_fit(base: Lexicon, sample: Sample, share_positive: float) -> Lexicon:
    rules = Rules(repeat_decay=2, length_offset=5, length_power=0.5, length="tokens")
    lemmas = sorted(
        {word.lemma.lower() for word in sample.tokens.words.values if word.lemma.isalpha()}
    )
    terms = pl.DataFrame({"term": lemmas, "pos": "any", "polarity": 1.0})
    matches = Calculator(Lexicon(terms, base.language), rules).matches(sample.tokens)
    y = sample.is_positive
    design = csr_array((matches.contribution, (matches.review, matches.row)), (len(y), len(terms)))
    model = LogisticRegression(C=10, fit_intercept=False, class_weight="balanced").fit(design, y)
    words = terms.with_columns(polarity=model.coef_[0].round(4)).with_row_index("key")
    words = words.join(tally(matches.row, matches.review, y), on="key")
    words = words.join(
        base.table.group_by("term").agg(base_polarity=pl.col("polarity").mean()),
        on="term",
        how="left",
    )
    table = database.run(
        "adapt/delta_tf_idf", words=words, count_pos=int(y.sum()), count_neg=int((~y).sum())
    )
    table = (
        table.drop("key", "df_pos", "df_neg")
        .with_columns(pl.col("base_polarity").fill_null(0), source=pl.lit("fit"))
        .sort("term")
    )
    calibration = calibrate(design @ model.coef_[0], np.ones(len(y)), y, share_positive)
    stored = {name: value for name, value in asdict(rules).items() if value != np.inf}
    return Lexicon(table, base.language, rules=stored, calibration=calibration)
