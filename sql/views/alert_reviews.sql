-- One row for each review that tells of an alert. The best to quote has the lowest `place`.
select * from read_parquet(lexadapt_table('alert_reviews'), hive_partitioning = false)
