-- One row for each term of the published lexicon.
select term, pos, polarity, base_polarity, tf_pos, tf_neg, df, delta_tf_idf, source
from read_parquet(
    coalesce(
        lexadapt_files('$.versions[*].file')[lexadapt_value('$.version')::integer],
        lexadapt_path(lexadapt_value('$.base'))
    ),
    hive_partitioning = false
)
where lexadapt_value('$.version') is not null
