-- One row for each word and quarter: the counts of any number of shards, added up.
with

summed as (

    select
        language,
        quarter,
        is_held_out,
        max(term) as term,
        key,
        pos,
        min(base_row) as base_row,
        sum(columns('^[td]f_'))::bigint,
        list_sort(list_distinct(flatten(list(witnesses))))[1:$witnesses] as witnesses

    from counts
    group by language, quarter, is_held_out, key, pos

)

select * from summed
where df_pos + df_neg > 0
