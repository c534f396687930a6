-- One row for each subject of a $batch, period and span with enough reviews to be tested:
-- how many complain now, and how many did before.
create or replace temporary table shares as

with

own_subjects as (

    select * from subjects where batch = $batch

),

periods as (

    select
        item,
        step,
        max(count_reviews) filter (span = 1) as short_size,
        max(count_reviews_before) filter (span = 1) as short_size_before,
        max(count_reviews) filter (span > 1 and count_own < $busy and since < period) as long_size,
        max(count_reviews_before) filter (span > 1) as long_size_before

    from sizes
    semi join own_subjects on sizes.item is not distinct from own_subjects.item
    group by item, step

),

grid as (

    select
        subjects.subject,
        subjects.aspect is null as is_whole,
        periods.* exclude (item),
        coalesce(counts.count_own, 0) as count_own

    from own_subjects as subjects
    inner join periods
        on subjects.item is not distinct from periods.item
        and periods.step between subjects.first_step and subjects.last_step
    left join (select * from counts where batch = $batch) as counts
        on subjects.subject = counts.subject and periods.step = counts.step

),

sums as (

    select
        *,
        sum(count_own) over (steps range $reach preceding)::integer as short_total,
        sum(count_own) over (steps range $long_span - 1 preceding)::integer as long_now,
        sum(count_own) over (steps range $long_span + $long_reach - 1 preceding)::integer
            as long_total

    from grid
    window steps as (partition by subject order by step)
    qualify long_total >= $min_complaints

),

spans as (

    select
        subject,
        is_whole,
        step,
        count_own,
        unnest([1, $long_span::integer]) as span,
        unnest([short_size, long_size]) as count_reviews,
        unnest([short_size_before, long_size_before]) as count_reviews_before,
        unnest([count_own, long_now]) as count_complaints,
        unnest([short_total - count_own, long_total - long_now]) as count_complaints_before

    from sums

)

select * from spans
-- Only totals decide what is tested, so the choice cannot favour a change.
where count_reviews >= $min_complaints
    and count_reviews_before >= $min_baseline
    and count_complaints + count_complaints_before >= $min_complaints
