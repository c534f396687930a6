"""False alerts with the dates shuffled, a planted complaint, and the real archive's alerts.

python -m jobs.benchmarks.alerts ARCHIVE.parquet
"""

import argparse
import tempfile

import polars as pl

import lexadapt

MONTH = pl.col("date").dt.truncate("1mo")
COMPLAINTS = {
    "mould": "There was black mould all over the ceiling.",
    "cockroach": "We found cockroaches in the bathroom.",
    "sauna": "The sauna was broken.",
}


def alerts(reviews: pl.DataFrame) -> pl.DataFrame:
    with tempfile.TemporaryDirectory() as store:
        lexadapt.run(reviews, store)
        return lexadapt.query("from alerts", store)


def shuffled(reviews: pl.DataFrame, seed: int) -> None:
    found = alerts(reviews.with_columns(pl.col("date").shuffle(seed)))
    months = reviews.select(MONTH).to_series().unique().sort()
    last_year = found.filter(pl.col("period") >= months[-12])
    print(f"Shuffled: {len(last_year)} alerts in the last 12 months, {len(found)} in {len(months)}")


def planted(reviews: pl.DataFrame) -> None:
    """Each complaint goes into a third of one busy item's reviews, in the last whole month."""
    month = reviews.select(MONTH).to_series().unique().sort()[-2]
    busiest = reviews.filter(month == MONTH)["item"].value_counts(sort=True)["item"]
    is_chosen = (month == MONTH) & (pl.int_range(pl.len()).over("item", MONTH) % 3 == 0)
    sentences = dict(zip(busiest, COMPLAINTS.values(), strict=False))
    added = pl.when(is_chosen).then(pl.col("item").replace_strict(sentences, default=None))
    text = pl.concat_str("text", added, separator=". ", ignore_nulls=True)
    found = alerts(reviews.with_columns(text=text)).filter(period=month)
    for item, word in zip(busiest, COMPLAINTS, strict=False):
        own = found.filter(item=item).select("aspect", "kind", "count_reviews", "q_value")
        print(f"Planted {word} at {item}: {own.rows()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", help="Parquet with id, item, date, rating and text")
    reviews = pl.read_parquet(parser.parse_args().archive)
    for seed in range(2):
        shuffled(reviews, seed)
    planted(reviews)
    with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=200, fmt_str_lengths=60):
        print(alerts(reviews).drop("examples"))


if __name__ == "__main__":
    main()
