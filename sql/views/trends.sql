-- One row for each period, item and aspect. A null item or aspect means all of
-- them, and a null period holds the reviews with no date.
-- For an aspect, a review is positive or negative if it has such a mention.
with

verdicts as (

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

totals as (

    select
        date_trunc(lexadapt_period(), date)::date as period,
        item,
        aspect,
        count(*) as count_reviews,
        count(*) filter (is_pos) as count_pos,
        count(*) filter (is_neg) as count_neg,
        avg(score) as score,
        avg(stars) as stars,
        avg(rating) as rating

    from verdicts
    group by grouping sets ((period, item, aspect), (period, aspect))
    having grouping(item) = 1 or item is not null

)

select totals.*, totals.count_neg / whole.count_reviews as share_negative
from totals
inner join (select period, item, count_reviews from totals where aspect is null) as whole
    on totals.period is not distinct from whole.period
    and totals.item is not distinct from whole.item
