-- One row for each significant change in any period. sql/alerts/ finds them at every commit.
select * from read_parquet(lexadapt_table('alerts'), hive_partitioning = false)
