-- One row for each term of the published lexicon. One of format 2 has no `kind`.
select
    term, pos, polarity, base_polarity, tf_pos, tf_neg, df, delta_tf_idf, source, language,
    coalesce(kind, 'opinion') as kind

from (
    from read_parquet(
        coalesce(
            lexadapt_files('$.versions[*].file')[
                list_position(lexadapt_value('$.versions[*].number'), lexadapt_value('$.version'))
            ],
            lexadapt_path(lexadapt_value('$.base'))
        ),
        hive_partitioning = false
    )
    union all by name
    select null::varchar as kind where false
)
where lexadapt_value('$.version') is not null
