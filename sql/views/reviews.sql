-- One row for each review that counts. `review` is the store's key, and `id` the dump's own.
select
    ledger.review,
    stored.given_id as id,
    stored.date,
    stored.rating,
    stored.label,
    stored.language,
    stored.text,
    stored.count_tokens,
    stored.key % 10 = 0 as is_held_out,
    ledger.dump,
    ledger.since as since_run,
    ledger.source,
    stored.item
    /* kept columns */

from read_parquet(lexadapt_files('$.shards[*].reviews'), hive_partitioning = false) as stored
inner join read_parquet(lexadapt_path(lexadapt_value('$.ledger')), hive_partitioning = false) as ledger
    on stored.id = ledger.review
where ledger.status = 'live'
