-- One row for each row of `sizes` and aspect with enough reviews to be tested: how
-- many complain now, and how many did before. A null aspect means whole reviews.
create or replace temporary table shares as

with

counts as (

    select period, item, aspect, count(*) as count_own_complaints
    from complaints
    group by grouping sets ((period, item, aspect), (period, aspect))
    having grouping(item) = 1 or item is not null

),

subjects as (

    select item, aspect, min(period) as first_period
    from counts
    group by item, aspect
    having sum(count_own_complaints) >= $min_complaints

),

grid as (

    select
        sizes.*,
        subjects.aspect,
        coalesce(counts.count_own_complaints, 0) as count_own_complaints

    from subjects
    inner join sizes
        on subjects.item is not distinct from sizes.item and subjects.first_period <= sizes.period
    left join counts
        on sizes.period = counts.period
        and subjects.item is not distinct from counts.item
        and subjects.aspect is not distinct from counts.aspect

),

compared as (

    select
        *,
        sum(count_own_complaints) over (steps range between span - 1 preceding and current row)
            as count_complaints,
        sum(count_own_complaints) over (steps range span + reach - 1 preceding) - count_complaints
            as count_complaints_before

    from grid
    window steps as (partition by item, aspect, span order by step)

)

select
    period,
    since,
    step,
    span,
    reach,
    item,
    aspect,
    count_own_complaints,
    count_reviews::bigint as count_reviews,
    count_complaints::bigint as count_complaints,
    count_reviews_before::bigint as count_reviews_before,
    count_complaints_before::bigint as count_complaints_before,
    count_complaints_before / count_reviews_before as before,
    count_complaints / count_reviews as after

from compared
-- Only totals decide what is tested, so the choice cannot favour a change.
where count_reviews >= $min_complaints
    and count_reviews_before >= $min_baseline
    and count_complaints + count_complaints_before >= $min_complaints
    and (span = 1 or (count_own < $busy and since < period))
