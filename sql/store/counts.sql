-- One row for each counted word among the held-out reviews, and one among the others.
-- Without `$with_words`, only the rows that count reviews.
select
    language,
    level,
    term,
    lemma,
    pos,
    sum(tf_pos)::bigint as tf_pos,
    sum(tf_neg)::bigint as tf_neg,
    sum(df_pos)::bigint as df_pos,
    sum(df_neg)::bigint as df_neg,
    is_held_out

from read_parquet($counts, hive_partitioning = false)
where $with_words or level = 'review'
group by language, level, term, lemma, pos, is_held_out
order by language, level, term, lemma, pos, is_held_out
