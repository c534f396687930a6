-- One row for each mention of an aspect in a review that counts, by the lexicon of `scores`.
select
    id,
    sentence,
    aspect,
    coalesce(target, aspect) as target,
    start,
    "end",
    opinion,
    score,
    sentiment,
    review,
    item,
    date,
    coalesce(term, aspect) as term,
    source

from read_parquet(lexadapt_shards('mentions'), hive_partitioning = false)
