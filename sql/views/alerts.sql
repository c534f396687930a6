-- One row for each incident: those that go on, and then the latest.
select * from read_parquet(lexadapt_table('alerts'), hive_partitioning = false)
