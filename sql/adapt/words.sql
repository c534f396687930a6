-- One row for each word, with its frequencies in every labelled review.
-- Of spellings that differ only in accents, the accented one is its term.
select
    key,
    pos,
    max(term) as term,
    min(base_row) as base_row,
    sum(columns('^[td]f_(pos|neg)$'))::bigint,
    sum(df_name) > 0.4 * sum(df_pos + df_neg) as is_name,
    sum(df_grammar) > 0.5 * sum(df_pos + df_neg) as is_grammar,
    sum(df_topic) > 0.5 * sum(df_pos + df_neg) as is_topic,
    -- Only exact while it is small. Copies of one text count once in a quarter.
    least(
        sum(len(witnesses)) filter (df_pos + df_neg > 0 and not is_held_out),
        sum(df_pos + df_neg) filter (not is_held_out)
    )::bigint as count_texts

from counts
group by key, pos
having sum(df_pos + df_neg) > 0
