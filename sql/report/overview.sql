-- One row: the totals, and the spans that the report looks at. `recent_from` starts
-- the last three periods and `earlier_from` the twelve before them.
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

)

select
    *,
    (date_trunc($period, last_date) - 2 * ('1 ' || $period)::interval)::date as recent_from,
    (date_trunc($period, last_date) - 14 * ('1 ' || $period)::interval)::date as earlier_from

from totals
