-- One row for each period, item and aspect. A null item or aspect means all of
-- them, and a null period holds the reviews with no date.
-- For an aspect, a review is positive or negative if it has such a mention.
with

stored as not materialized (

    from read_parquet(lexadapt_shards('trends'), hive_partitioning = false)

),

-- Each sum counts for its own item, and for all of them.
sums as not materialized (

    from stored where item is not null
    union all
    select * replace (null as item) from stored

),

wholes as (

    select
        period,
        item,
        sum(count_reviews) as count_reviews,
        sum(sum_stars) / nullif(sum(count_stars), 0) as stars,
        sum(sum_ratings) / nullif(sum(count_rated), 0) as rating

    from sums
    where aspect is null
    group by period, item

),

-- Sums of doubles are exact here, and take less memory than those of integers.
totals as (

    select
        period,
        item,
        aspect,
        sum(count_reviews::double)::bigint as count_reviews,
        sum(count_pos::double)::bigint as count_pos,
        sum(count_neg::double)::bigint as count_neg,
        sum(sum_scores) / sum(count_reviews::double) as score

    from sums
    group by period, item, aspect

)

select
    totals.*,
    if(aspect is null, wholes.stars, null) as stars,
    if(aspect is null, wholes.rating, null) as rating,
    totals.count_neg / wholes.count_reviews as share_negative

from totals
inner join wholes
    on totals.period is not distinct from wholes.period
    and totals.item is not distinct from wholes.item
