-- One row for each complaint, request, praise or neutral mention in a review that counts.
select
    id,
    topic,
    kind,
    phrase,
    start,
    "end",
    weight,
    review,
    item,
    date,
    source
    /* kept columns */

from read_parquet(lexadapt_shards('topic_mentions'), hive_partitioning = false) as stored
