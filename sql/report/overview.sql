-- One row: the totals, and the spans that the report looks at. Most of it covers the
-- twelve periods from `since`. Items are compared from `recent_from` on with the time
-- from `earlier_from` to then, over longer spans where they have few reviews.
with

-- A mistyped date must not become the present.
usual as (

    select
        quantile_disc(date, 0.005) - interval 1 year as earliest,
        quantile_disc(date, 0.995) + interval 3 month as latest

    from scores

),

totals as (

    select
        count(*) as count_reviews,
        count(distinct item) as count_items,
        count(*) filter (score is null) as count_unscored,
        count(*) filter (sentiment = 'pos') / nullif(count(score), 0) as share_positive,
        count(*) filter (sentiment = 'neg') / nullif(count(score), 0) as share_negative,
        avg(stars) as stars,
        avg(rating) as rating,
        min(date) filter (date >= earliest) as first_date,
        max(date) filter (date <= latest) as last_date

    from scores
    cross join usual

),

spans as (

    select
        *,
        date_diff($period, first_date, last_date) + 1 as count_periods,
        case
            when count_periods <= 6 then 1
            when count_periods >= 24 and count_reviews < 5 * count_items * count_periods then 12
            else 3
        end as span,
        date_trunc($period, last_date) as last_period,
        ('1 ' || $period)::interval as one

    from totals

)

select
    * exclude (count_periods, span, last_period, one),
    (last_period - 11 * one)::date as since,
    (last_period - (span - 1) * one)::date as recent_from,
    greatest(first_date, (recent_from - greatest(12, 2 * span) * one)::date) as earlier_from

from spans
