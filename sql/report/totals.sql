-- One row for each item, step of the chart, and whether that is recent. The step is null for
-- reviews that the chart does not show. Past the $most_items largest, items count as null.
with

listed as (

    select item, true as is_listed from steps
    where item is not null
    group by item
    order by sum(count_reviews) filter (is_recent) desc nulls last, sum(count_reviews) desc, item
    limit $most_items

)

select
    if(is_listed, item, null) as item,
    step,
    is_recent,
    max(last_day) as last_day,
    sum(columns('^(count|sum)_.*')) as "\0",
    sum(count_pos + count_neg) as count_sided,
    coalesce(sum(count_reviews) filter (is_before), 0) as count_before

from steps
left join listed using (item)
group by all
order by 1
