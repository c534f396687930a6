-- One row for each row of `shares` whose change is both large and significant.
-- The test is Fisher's exact one. Benjamini and Hochberg's correction is applied
-- in each period to two families, whole reviews and aspects, so that thousands of
-- aspects do not drown the few tests of whole reviews.
create or replace temporary table significant as

with

families as (

    select step, is_whole, count(*) as count_tests
    from shares
    group by step, is_whole

),

compared as (

    select
        *,
        count_complaints_before / count_reviews_before as before,
        count_complaints / count_reviews as after,
        greatest(before, after) as high,
        least(before, after) as low,
        if(after > before, count_complaints, count_complaints_before) as hits,
        if(after > before, count_reviews, count_reviews_before) as draws,
        count_complaints + count_complaints_before as marked,
        count_reviews + count_reviews_before as total

    from shares

),

-- A q-value is no less than its p-value, so the first term of the tail rules most rows out.
large as materialized (

    select * from compared
    where if(
        high * (1 - low) >= $min_odds_ratio * low * (1 - high)
        and (after < before or count_own > 0)
        and high - low >= if(is_whole, $min_change, $min_aspect_change),
        2 * chance_of(hits, draws, marked, total) <= $max_q_value,
        false
    )

),

ranked as (

    select
        *,
        p_value * count_tests / count(*) over (partition by step, is_whole order by p_value) as bound

    from (select *, 2 * upper_tail(hits, draws, marked, total) as p_value from large)
    inner join families using (step, is_whole)

),

passed as (

    select *, min(bound) over (partition by step, is_whole order by p_value desc) as q_value
    from ranked
    qualify q_value <= $max_q_value

)

select
    sizes.period,
    sizes.since,
    sizes.step,
    sizes.span,
    sizes.reach,
    subjects.item,
    subjects.aspect,
    passed.before,
    passed.after,
    passed.count_reviews,
    passed.q_value,
    case
        when after < before then 'better'
        when not is_whole and before <= $max_new_share * after then 'new complaint'
        else 'worse'
    end as kind,
    passed.count_complaints,
    passed.count_reviews_before

from passed
inner join subjects on passed.subject = subjects.subject
inner join sizes
    on subjects.item is not distinct from sizes.item
    and passed.step = sizes.step
    and passed.span = sizes.span
