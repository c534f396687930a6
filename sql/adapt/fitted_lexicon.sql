-- One row for each term of the fitted lexicon, with its evidence. A new term whose
-- strength has not moved would say nothing, and is left out.
select
    term,
    pos,
    if(strength != start, round(sign * strength, 3), base_polarity) + 0.0 as polarity,
    base_polarity,
    coalesce(tf_pos, 0) as tf_pos,
    coalesce(tf_neg, 0) as tf_neg,
    coalesce(df, 0) as df,
    coalesce(round(delta_tf_idf, 3), 0) as delta_tf_idf,
    if(strength != start, $source, source) as source,
    if(strength = 0, null, kind) as kind,
    base_row

from rows
where base_row is not null or strength != start
order by base_row nulls last, key, pos
