"""What the report keeps of each shard: counts and sums by day and item, which add up."""

import polars as pl


def count_by_day(reviews: pl.DataFrame) -> pl.DataFrame:
    """The reviewer's own verdict counts before that of the text."""
    rating, side = pl.col("rating").cast(pl.Float64), pl.coalesce("label", "sentiment")
    return reviews.group_by(pl.col("date").alias("day"), "item").agg(
        count_reviews=pl.len(),
        count_rated=rating.count(),
        sum_ratings=rating.sum(),
        sum_squares=(rating * rating).sum(),
        count_pos=(side == "pos").sum(),
        count_neg=(side == "neg").sum(),
    )
