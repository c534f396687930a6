-- One row for each term of each version. Version 0 is the base lexicon.
with

files as (

    select version, created_at, is_published, is_current, file from versions
    union all
    select 0, null, true, false, lexadapt_value('$.base')

)

select
    files.version,
    files.created_at,
    files.is_published,
    files.is_current,
    terms.term,
    terms.pos,
    terms.polarity,
    terms.base_polarity,
    terms.tf_pos,
    terms.tf_neg,
    terms.df,
    terms.delta_tf_idf,
    terms.source,
    terms.language,
    coalesce(terms.kind, 'opinion') as kind

from (
    from read_parquet(
        list_distinct(
            lexadapt_files('$.versions[*].file') || [lexadapt_path(lexadapt_value('$.base'))]
        ),
        filename = true, hive_partitioning = false, union_by_name = true
    )
    -- Lexicons of format 2 have no `kind`.
    union all by name
    select null::varchar as kind where false
) as terms
inner join files on parse_filename(terms.filename) = parse_filename(files.file)
