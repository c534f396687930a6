-- One row for each word, with its frequencies in every labelled review.
-- Of spellings that differ only in accents, the accented one is its term.
select
    key,
    pos,
    max(term) as term,
    min(base_row) as base_row,
    sum(columns('^[td]f_(pos|neg)$'))::bigint,
    sum(df_name) > 0.25 * sum(df_pos + df_neg) as is_name,
    sum(df_grammar) > 0.5 * sum(df_pos + df_neg) as is_grammar,
    sum(df_content) > 0.5 * sum(df_pos + df_neg) as is_content,
    sum(df_graded) / sum(df_pos + df_neg) as share_graded,
    -- Different texts roll their dice differently, and copies of one text all alike.
    sum(df_pos + df_neg) >= 8
    and sum(squared_rolls) / sum(df_pos + df_neg) - (sum(rolls) / sum(df_pos + df_neg)) ** 2
    >= 0.25 * ($faces ** 2 - 1) / 12 as is_varied

from counts
group by key, pos
having sum(df_pos + df_neg) > 0
