-- One row for each token of the reviews that count.
select review, sentence, position, form, lemma, tag, mood
from read_parquet(lexadapt_files('$.shards[*].tokens'), hive_partitioning = false)
where review not in (
    select ledger.review
    from read_parquet(lexadapt_path(lexadapt_value('$.ledger')), hive_partitioning = false) as ledger
    where ledger.status != 'live'
)
