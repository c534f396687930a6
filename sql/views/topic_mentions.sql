-- One row for each complaint, request, praise or neutral mention in a review that counts.
select
    found.id,
    found.topic,
    found.kind,
    found.phrase,
    found.start,
    found."end",
    found.weight,
    found.review,
    found.item,
    found.date,
    found.source
    /* kept columns of reviews */

from read_parquet(lexadapt_shards('topic_mentions'), hive_partitioning = false) as found
inner join reviews on found.review = reviews.review
