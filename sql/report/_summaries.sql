-- The shards' small tables as they are. The report's queries add them up.
create or replace temporary view days as
select * from read_parquet(lexadapt_shards('days'), hive_partitioning = false);

create or replace temporary view topic_days as
select * from read_parquet(lexadapt_shards('topic_days'), hive_partitioning = false);

-- Its files are listed now, since it is read after the other views are narrowed to a few shards.
set variable openings = lexadapt_shards('openings');

create or replace temporary view openings as
select * from read_parquet(getvariable('openings'), hive_partitioning = false)
