-- One row for each term of the published lexicon.
select term, pos, polarity, base_polarity, tf_pos, tf_neg, df, delta_tf_idf, source, language
from read_parquet(
    coalesce(
        lexadapt_files('$.versions[*].file')[
            list_position(lexadapt_value('$.versions[*].number'), lexadapt_value('$.version'))
        ],
        lexadapt_path(lexadapt_value('$.base'))
    ),
    hive_partitioning = false
)
where lexadapt_value('$.version') is not null
