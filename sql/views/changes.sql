-- One row for each term whose polarity a publication or a rollback changed. An absent term is 0.
with

publications as (

    select
        run,
        started_at as changed_at,
        lag(version, 1, 0) over (order by run) as previous_version,
        version

    from runs
    where version is not null
    qualify version != previous_version

),

sides as (

    select
        publications.*,
        lexicon_history.language,
        lexicon_history.term,
        lexicon_history.pos,
        lexicon_history.df,
        lexicon_history.kind,
        lexicon_history.polarity,
        lexicon_history.version = publications.version as is_after

    from publications
    inner join lexicon_history
        on lexicon_history.version in (publications.version, publications.previous_version)

),

compared as (

    select
        run,
        changed_at,
        previous_version,
        version,
        term,
        pos,
        coalesce(max(polarity) filter (not is_after), 0) as before,
        coalesce(max(polarity) filter (is_after), 0) as after,
        after - before as change,
        before * after < 0 as is_flip,
        max(df) as df,
        language,
        arg_max(kind, is_after) as kind

    from sides
    group by run, changed_at, previous_version, version, language, term, pos
    -- An absent NOT row is not a 0, but the word's own value negated.
    having count(*) > 1 or not starts_with(term, 'NOT ')

)

select * from compared
where change != 0
