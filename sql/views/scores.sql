-- One row for each review that counts, rated or not. All are scored by the lexicon `version`.
select
    reviews.* replace (scored.language as language),
    scored.score,
    scored.sentiment,
    scored.probability,
    scored.matches,
    scored.stars,
    lexadapt_value('$.scored_version')::integer as version

from reviews
-- A shard's scores are in the order of its reviews.
positional join read_parquet(lexadapt_shards('scores'), hive_partitioning = false) as scored
