-- One row for each shard: what tells whether its files are still right.
select
    shard,
    count(*) filter (status = 'unwanted') as count_unwanted,
    count(*) filter (status = 'live') as count_live,
    coalesce(bit_xor(review) filter (status = 'live'), 0) as xor

from read_parquet($ledger, hive_partitioning = false)
group by shard
