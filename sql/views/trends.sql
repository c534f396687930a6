-- One row for each period, item and aspect. A null item or aspect means all of
-- them, and a null period holds the reviews with no date.
-- For an aspect, a review is positive or negative if it has such a mention.
with

verdicts as materialized (

    select
        date,
        item,
        null::varchar as aspect,
        sentiment = 'pos' as is_pos,
        sentiment = 'neg' as is_neg,
        score,
        stars,
        rating

    from scores
    where score is not null
    union all by name
    select
        date,
        item,
        aspect,
        bool_or(sentiment = 'pos') as is_pos,
        bool_or(sentiment = 'neg') as is_neg,
        avg(score) as score

    from mentions
    group by review, date, item, aspect

),

-- Each verdict counts for its own item, and for all of them.
by_item as (

    select
        date_trunc(lexadapt_period(), date)::date as period,
        unnest(if(item is null, [null], [item, null])) as item,
        * exclude (date, item)

    from verdicts

),

totals as (

    select
        period,
        item,
        aspect,
        count(*) as count_reviews,
        coalesce(count_if(is_pos), 0)::bigint as count_pos,
        coalesce(count_if(is_neg), 0)::bigint as count_neg,
        avg(score) as score,
        avg(stars) as stars,
        avg(rating) as rating

    from by_item
    group by period, item, aspect

)

select totals.*, totals.count_neg / whole.count_reviews as share_negative
from totals
inner join (select period, item, count_reviews from totals where aspect is null) as whole
    on totals.period is not distinct from whole.period
    and totals.item is not distinct from whole.item
