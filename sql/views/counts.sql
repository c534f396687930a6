-- One row for each lemma and word class: its uses (tf) and its reviews (df), by their label.
select
    language,
    term,
    pos,
    sum(tf_pos)::bigint as tf_pos,
    sum(tf_neg)::bigint as tf_neg,
    sum(df_pos)::bigint as df_pos,
    sum(df_neg)::bigint as df_neg,
    sum(df_pos + df_neg)::bigint as df

from read_parquet(lexadapt_shards('counts'), hive_partitioning = false)
group by language, term, pos
