-- One row for each topic and kind that several recent reviews share, the commonest first.
-- `z` sets its share against that before, within items (Mantel-Haenszel).
-- Stars at stake are null where they would rest on under $few reviews, or round to nothing.
with

reviewed as (

    select
        item,
        coalesce(sum(count_reviews) filter (is_recent), 0) as recent,
        coalesce(sum(count_reviews) filter (is_before), 0) as before,
        recent + before as total

    from steps
    group by item

),

compared as (

    select
        topic,
        kind,
        sum(told.recent)::bigint as count_reviews,
        count_reviews / (select sum(recent) from reviewed) as share,
        sum(told.before) / (select nullif(sum(before), 0) from reviewed) as share_before,
        sum(told.recent - told.total * reviewed.recent / reviewed.total) / nullif(sqrt(sum(
            told.total * greatest(reviewed.total - told.total, 0)
            * reviewed.recent * reviewed.before / reviewed.total ** 3
        )), 0) as z,
        min_by({'item': told.item, 'count_reviews': told.recent::bigint}, (-told.recent, told.item), 5)
            filter (told.recent > 0 and told.item is not null) as places

    from (select *, recent + before as total from told) as told
    inner join reviewed on told.item is not distinct from reviewed.item
    group by topic, kind

)

select
    compared.*,
    case
        when z >= 2.6 and share >= 1.2 * share_before then 'rising'
        when z <= -2.6 and 1.2 * share <= share_before then 'falling'
    end as growth,
    case
        when kind = 'complaint' and count_reviews >= $few and share * stars_per_review >= 0.005
            then share * stars_per_review
    end as stars_at_stake,
    string_split(topics.phrases, '; ') as phrases

from compared
left join (select topic, kind, stars_per_review, phrases from topics) as topics
    using (topic, kind)
where compared.count_reviews >= 3 or (compared.count_reviews = 2 and share >= 0.02)
order by compared.count_reviews desc, topic, kind
