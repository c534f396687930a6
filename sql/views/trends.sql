-- One row for each period, item and aspect. A null item or aspect means all of
-- them, and a null period holds the reviews with no date.
-- For an aspect, a review is positive or negative if it has such a mention.
with

-- Each sum counts for its own item, and for all of them.
sums as not materialized (

    select unnest(if(item is null, [null], [item, null])) as item, * exclude (item)
    from read_parquet(lexadapt_shards('trends'), hive_partitioning = false)

),

wholes as (

    select period, item, sum(count_reviews) as count_reviews
    from sums
    where aspect is null
    group by period, item

),

totals as (

    select
        period,
        item,
        aspect,
        sum(count_reviews)::bigint as count_reviews,
        sum(count_pos)::bigint as count_pos,
        sum(count_neg)::bigint as count_neg,
        sum(sum_scores) / sum(count_reviews) as score,
        sum(sum_stars) / nullif(sum(count_stars), 0) as stars,
        sum(sum_ratings) / nullif(sum(count_rated), 0) as rating

    from sums
    group by period, item, aspect

)

select totals.*, totals.count_neg / wholes.count_reviews as share_negative
from totals
inner join wholes
    on totals.period is not distinct from wholes.period
    and totals.item is not distinct from wholes.item
