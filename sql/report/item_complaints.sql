-- For each of the `items` (item, since, before_from), one row for each of the item's $most
-- commonest complaints from `since` on, and for the one whose share moved most in `direction`.
-- Only the items $apart have other dates than the recent ones, and are looked up by day.
with

complaints as (

    select item, topic, recent, before
    from told
    where kind = 'complaint' and item not in (select unnest($apart::varchar[]))

    union all
    select
        item,
        topic,
        coalesce(sum(count_reviews) filter (since is null or day >= since), 0) as recent,
        coalesce(sum(count_reviews) filter (day >= before_from and day < since), 0) as before

    from topic_days
    inner join items using (item)
    where kind = 'complaint' and item in (select unnest($apart::varchar[]))
    group by item, topic

),

moved as (

    select
        item,
        direction,
        sum(count_reviews) filter (step >= chart_step(since)) as recent,
        sum(count_reviews) filter (step >= chart_step(before_from) and step < chart_step(since))
            as before

    from steps
    inner join items using (item)
    where direction is not null
    group by item, direction

),

shares as (

    select
        item,
        topic,
        complaints.recent::bigint as count_reviews,
        complaints.recent / moved.recent as share,
        complaints.before / moved.before as share_before,
        (complaints.recent + complaints.before) / (moved.recent + moved.before) as pooled,
        direction * (share_before - share) as shift,
        shift / sqrt(pooled * (1 - pooled) * (1 / moved.recent + 1 / moved.before)) as z,
        coalesce(
            z >= 2 and shift >= 0.02 and greatest(complaints.recent, complaints.before) >= 3, false
        ) as is_clear

    from complaints
    semi join items using (item)
    left join moved using (item)

)

select
    item,
    topic,
    count_reviews,
    share,
    share_before,
    is_clear and row_number() over (
        partition by item order by is_clear desc, shift desc, topic
    ) = 1 as is_reason

from shares
qualify is_reason or (
    count_reviews > 0
    and row_number() over (partition by item order by count_reviews desc, topic) <= $most
)
order by count_reviews desc, topic
