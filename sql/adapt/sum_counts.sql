-- One row for each counted word: the counts of any number of shards, added up.
with

summed as (

    select
        language,
        level,
        term,
        lemma,
        pos,
        sum(tf_pos)::bigint as tf_pos,
        sum(tf_neg)::bigint as tf_neg,
        sum(df_pos)::bigint as df_pos,
        sum(df_neg)::bigint as df_neg

    from counts
    group by language, level, term, lemma, pos

)

select * from summed
where df_pos + df_neg > 0
order by language, level, term, lemma, pos
