-- For each of the `items` (item, since, before_from), one row for each of the item's $most
-- commonest complaints from `since` on, and for the one whose share moved most in `direction`.
with

reviewed as (

    select
        item,
        sum(count_reviews) filter (since is null or day >= since) as recent,
        sum(count_reviews) filter (day >= before_from and day < since) as before

    from days
    inner join items using (item)
    group by item

),

told as (

    select
        item,
        topic,
        any_value(direction) as direction,
        coalesce(sum(count_reviews) filter (since is null or day >= since), 0)::bigint as recent,
        coalesce(sum(count_reviews) filter (day >= before_from and day < since), 0) as before

    from topic_days
    inner join items using (item)
    where kind = 'complaint' and topic is not null
    group by item, topic

),

shares as (

    select
        item,
        topic,
        told.recent as count_reviews,
        told.recent / reviewed.recent as share,
        told.before / reviewed.before as share_before,
        (told.recent + told.before) / (reviewed.recent + reviewed.before) as pooled,
        direction * (share_before - share) as moved,
        moved / sqrt(pooled * (1 - pooled) * (1 / reviewed.recent + 1 / reviewed.before)) as z,
        coalesce(z >= 2 and moved > 0 and greatest(told.recent, told.before) >= 3, false) as is_clear

    from told
    inner join reviewed using (item)

)

select
    item,
    topic,
    count_reviews,
    share,
    share_before,
    is_clear and row_number() over (
        partition by item order by is_clear desc, moved desc, topic
    ) = 1 as is_reason

from shares
qualify is_reason or (
    count_reviews > 0
    and row_number() over (partition by item order by count_reviews desc, topic) <= $most
)
order by count_reviews desc, topic
