-- One row for each topic and kind. Complaints come first, the commonest on top.
select topic, kind, count_reviews, share, stars_at_stake, phrases, examples, stars_per_review
from read_parquet(lexadapt_table('topics'), hive_partitioning = false)
