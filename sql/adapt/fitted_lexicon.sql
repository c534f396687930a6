-- One row for each term of the fitted lexicon, with its evidence. A change that is
-- too small to matter is left out, and with it a new term that would say nothing.
with

judged as (

    select
        *,
        abs(strength - start) * 5 / $scale >= $min_change as is_changed

    from rows

)

select
    term,
    pos,
    if(is_changed, round(sign * strength, 3), base_polarity) + 0.0 as polarity,
    base_polarity,
    coalesce(tf_pos, 0) as tf_pos,
    coalesce(tf_neg, 0) as tf_neg,
    coalesce(df, 0) as df,
    coalesce(round(delta_tf_idf, 3), 0) as delta_tf_idf,
    if(is_changed, $source, source) as source,
    kind,
    base_row

from judged
where base_row is not null or is_changed
order by base_row nulls last, key, pos
