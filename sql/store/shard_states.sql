-- One row for each shard and language: what tells whether derived files are still right.
select
    shard,
    language,
    count(*) filter (status = 'unwanted') as count_unwanted,
    count(*) filter (status = 'live') as count_live,
    count(*) filter (status = 'live' and label = 'pos') as count_pos,
    count(*) filter (status = 'live' and label = 'neg') as count_neg,
    coalesce(bit_xor(review) filter (status = 'live'), 0) as xor

from read_parquet($ledger, hive_partitioning = false)
group by shard, language
