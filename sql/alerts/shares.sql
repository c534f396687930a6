-- One row for each period, item and aspect with enough reviews to be tested: how
-- many complain now, and how many did in the $baseline periods before.
-- A null item or aspect means all of them.
create or replace temporary table shares as

with

periods as (

    select date_trunc($period, date)::date as period, item, count(*) as count_reviews
    from scores
    where date is not null and score is not null
    group by grouping sets ((period, item), (period))
    having grouping(item) = 1 or item is not null

),

-- Where all reviews are of one item, "all items" would repeat its alerts.
distinct_periods as (

    select *, date_diff($period, date '2001-01-01', period) as step
    from periods
    qualify item is not null or sum(count_reviews) over (partition by item)
        > coalesce((
            select max(size) from (
                select sum(count_reviews) as size from periods where item is not null group by item
            )
        ), 0)

),

sizes as (

    select *, sum(count_reviews) over baseline as count_reviews_before
    from distinct_periods
    window baseline as (
        partition by item order by step range between $baseline preceding and 1 preceding
    )

),

counts as (

    select period, item, aspect, count(*) as count_complaints
    from complaints
    group by grouping sets ((period, item, aspect), (period, aspect))
    having grouping(item) = 1 or item is not null

),

subjects as (

    select item, aspect, min(period) as first_period
    from counts
    group by item, aspect
    having sum(count_complaints) >= $min_complaints

),

grid as (

    select
        sizes.*,
        subjects.aspect,
        coalesce(counts.count_complaints, 0) as count_complaints

    from subjects
    inner join sizes
        on subjects.item is not distinct from sizes.item and subjects.first_period <= sizes.period
    left join counts
        on sizes.period = counts.period
        and subjects.item is not distinct from counts.item
        and subjects.aspect is not distinct from counts.aspect

),

compared as (

    select *, coalesce(sum(count_complaints) over baseline, 0) as count_complaints_before
    from grid
    window baseline as (
        partition by item, aspect order by step range between $baseline preceding and 1 preceding
    )

)

select
    period,
    item,
    aspect,
    count_reviews,
    count_complaints,
    count_reviews_before::bigint as count_reviews_before,
    count_complaints_before::bigint as count_complaints_before,
    count_complaints_before / count_reviews_before as before,
    count_complaints / count_reviews as after

from compared
-- Only totals decide what is tested, so the choice cannot favour a change.
where count_reviews >= $min_complaints
    and count_reviews_before >= $min_baseline
    and count_complaints + count_complaints_before >= $min_complaints
