-- One row for each row of `shares` whose change is both large and significant.
-- The test is Fisher's exact one. Benjamini and Hochberg's correction is applied
-- in each period to two families, whole reviews and aspects, so that thousands of
-- aspects do not drown the few tests of whole reviews.
create or replace temporary macro log_choose(n, k) as
lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);

-- The chance of `hits` or more in `draws` from a `total` that holds `marked`. Past
-- a large change the terms shrink fast, so a few hundred are the whole sum.
create or replace temporary macro upper_tail(hits, draws, marked, total) as
list_sum([
    exp(log_choose(marked, x) + log_choose(total - marked, draws - x) - log_choose(total, draws))
    for x in range(hits, least(draws, marked, hits + 400) + 1)
]);

create or replace temporary table significant as

with

counted as (

    select
        *,
        count_reviews + count_reviews_before as total,
        count_complaints + count_complaints_before as marked,
        count(*) over (partition by period, aspect is null) as count_tests,
        greatest(before, after) as high,
        least(before, after) as low

    from shares

),

tested as (

    select
        *,
        2 * upper_tail(
            if(after > before, count_complaints, count_complaints_before),
            if(after > before, count_reviews, count_reviews_before),
            marked,
            total
        ) as p_value

    from counted
    where high * (1 - low) >= $min_odds_ratio * low * (1 - high)
        and (after < before or count_own_complaints > 0)
        and high - low >= if(aspect is null, $min_change, $min_aspect_change)

),

ranked as (

    select
        *,
        p_value * count_tests
        / count(*) over (partition by period, aspect is null order by p_value) as bound

    from tested

)

select
    period,
    since,
    step,
    span,
    reach,
    item,
    aspect,
    before,
    after,
    count_reviews,
    min(bound) over (partition by period, aspect is null order by p_value desc) as q_value,
    case
        when after < before then 'better'
        when aspect is not null and before <= $max_new_share * after then 'new complaint'
        else 'worse'
    end as kind,
    count_complaints,
    count_reviews_before

from ranked
qualify q_value <= $max_q_value
