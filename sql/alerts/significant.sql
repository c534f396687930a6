-- One row for each change in `tests` that is significant. Benjamini and Hochberg's correction
-- is applied in each period to two families, whole reviews and aspects, so that thousands of
-- aspects do not drown the few tests of whole reviews.
create or replace temporary table significant as

with

families as (

    select step, is_whole, sum(count_tests) as count_tests
    from tests
    group by step, is_whole

),

ranked as (

    select
        *,
        p_value * count_tests / count(*) over (partition by step, is_whole order by p_value) as bound

    from (select step, is_whole, unnest(changes, recursive := true) from tests)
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
