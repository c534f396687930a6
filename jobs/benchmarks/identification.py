"""How often a review's language is found, beside lingua.

    python -m jobs.benchmarks.identification CORPORA [--split train] [--errors]

A corpus's language is the start of its file's name. Only reviews of five words or more count.
A review is left out, as really in another language, where both programs name the same other one.
"""

import time
from pathlib import Path

import polars as pl
import typer
from lingua import LanguageDetectorBuilder

from lexadapt.languages.identification import load_identifier
from lexadapt.languages.packs import pack_codes
from lexadapt.text.tokenising.language_points import LanguagePoints
from lexadapt.text.tokenising.pieces import cut_pieces

OTHER = "other"
FEWEST_WORDS = 5


def main(corpora: Path, split: str = "test", limit: int = 3000, errors: bool = False) -> None:
    """Print the share of right languages among the first LIMIT reviews of each corpus."""
    detector = LanguageDetectorBuilder.from_all_languages().with_preloaded_language_models().build()
    points, identifier = LanguagePoints(), load_identifier()
    rows, seconds = [], {"ours": 0.0, "lingua": 0.0}
    for path in sorted(corpora.glob(f"*-{split}.parquet")):
        texts = pl.read_parquet(path)["text"].drop_nulls()
        # In scripts without spaces, a character counts as a word.
        texts = texts.filter(texts.str.count_matches(r"\p{Han}|[\p{L}--\p{Han}]+") >= FEWEST_WORDS)
        texts = texts.head(limit)
        start = time.process_time()
        ours = identifier.identify(points.by_review(cut_pieces(texts))).fill_null(OTHER)
        middle = time.process_time()
        # Its time grows with the length, and 300 characters leave it no doubt.
        found = detector.detect_languages_in_parallel_of(texts.str.head(300).to_list())
        seconds["ours"] += middle - start
        seconds["lingua"] += time.process_time() - middle
        theirs = [named(each.iso_code_639_1.name.lower() if each else OTHER) for each in found]
        columns = {"text": texts, "ours": ours, "lingua": theirs}
        gold = named(path.name.partition("-")[0])
        rows.append(pl.DataFrame(columns).with_columns(corpus=pl.lit(path.stem), gold=pl.lit(gold)))

    every = pl.concat(rows)
    is_foreign = (pl.col("ours") == pl.col("lingua")) & (pl.col("ours") != pl.col("gold"))
    shares = [
        pl.len().alias("reviews"),
        is_foreign.sum().alias("left_out"),
        *(
            (pl.col(name) == pl.col("gold")).filter(~is_foreign).mean().mul(100).round(2)
            for name in seconds
        ),
    ]
    with pl.Config(tbl_formatting="MARKDOWN", tbl_rows=-1, fmt_str_lengths=99, tbl_width_chars=160):
        print(every.group_by("corpus", maintain_order=True).agg(shares))
        print(every.select(shares))
        if errors:
            print(every.filter(pl.col("ours") != pl.col("gold"), ~is_foreign).drop("corpus"))
    for name, spent in seconds.items():
        print(f"{name}: {len(every) / spent:,.0f} reviews a CPU second")


def named(code: str) -> str:
    return code if code in pack_codes() else OTHER


if __name__ == "__main__":
    typer.run(main)
