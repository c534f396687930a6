-- One row for each adjective's polarity when it is said of a noun: "long OF wait".
-- The ratings give its sign, and the sentences around it must not disagree.
with

judged as (

    select
        *,
        sign(log_ratio) as leaning,
        (coalesce(lean_pos * count_company_pos, 0) + coalesce(lean_neg * count_company_neg, 0))
        / greatest(count_company_pos + count_company_neg, 1) as context,
        leaning * least(
            1 + 0.7 * abs(log_ratio) * z ** 2 / (z ** 2 + 4),
            5 * count_texts / (count_texts + $few_texts),
            2.5
        ) * $scale / 5 as polarity,
        count(distinct leaning) over (partition by adjective) = 2 as has_two_sides

    from pairs
    where z >= $target_z and abs(log_ratio) >= $target_ratio

)

select
    term,
    'any' as pos,
    round(polarity, 3) as polarity,
    0.0 as base_polarity,
    tf_pos,
    tf_neg,
    df,
    round(delta_tf_idf, 3) as delta_tf_idf,
    'opinion' as kind

from judged
anti join base using (key)
-- "Several" and "whole" cannot be graded, and lean one way whatever they are said of.
where (share_graded >= $target_graded or has_two_sides)
    and leaning * context >= $target_context
    and leaning * (positive / weight - usual_share) > 0
qualify row_number() over (partition by key order by z desc, df, tf_pos, tf_neg) = 1
order by z desc, key
limit $max_targets::bigint
