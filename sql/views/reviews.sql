-- One row for each review that counts. `review` is the store's key, and `id` the dump's own.
select
    review,
    id,
    date,
    rating,
    label,
    language,
    text,
    count_tokens,
    is_held_out,
    dump,
    since_run,
    source,
    item
    /* kept columns */

from read_parquet(lexadapt_files('$.shards[*].reviews'), hive_partitioning = false) as stored
