-- One row for each day, item, topic and kind. A null day holds the reviews with no date.
select day, item, topic, kind, sum(count_reviews)::bigint as count_reviews
from read_parquet(lexadapt_shards('topic_days'), hive_partitioning = false)
group by day, item, topic, kind
