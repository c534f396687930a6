-- One row for each period, item and span: the reviews of the `span` periods that end
-- there, and of the `reach` periods before those. A null item means all of them.
-- One period of a quiet item shows little, so its last few are looked at too.
create or replace temporary table sizes as

with

periods as (

    select
        date_trunc($period, date)::date as period,
        item,
        count(*) as count_own

    from scores
    where date is not null and score is not null
    group by grouping sets ((period, item), (period))
    having grouping(item) = 1 or item is not null

),

spans (span, reach) as (values (1, $reach), ($long_span, $long_reach))

select
    *,
    sum(count_own) over (steps range span - 1 preceding)::integer as count_reviews,
    sum(count_own) over (steps range between span + reach - 1 preceding and span preceding)::integer
        as count_reviews_before,
    min(period) over (steps range span - 1 preceding) as since

from (select *, step_of(period, $period) as step from periods)
cross join spans
window steps as (partition by item, span order by step)
