-- One row for each period and family of the rows of `shares`: how many are tested, and those
-- whose change is large and may be significant. The test is Fisher's exact one.
with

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
large as (

    select *, 2 * upper_tail(hits, draws, marked, total) as p_value
    from compared
    where if(
        high * (1 - low) >= $min_odds_ratio * low * (1 - high)
        and (after < before or count_own > 0)
        and high - low >= if(is_whole, $min_change, $min_aspect_change),
        2 * chance_of(hits, draws, marked, total) <= $max_q_value,
        false
    )

),

changes as (

    select
        step,
        is_whole,
        list(struct_pack(
            subject, span, before, after, count_reviews, count_complaints, count_reviews_before,
            p_value
        )) as changes

    from large
    group by step, is_whole

)

select *
from (select step, is_whole, count(*) as count_tests from shares group by step, is_whole)
left join changes using (step, is_whole)
