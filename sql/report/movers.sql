-- One row for each of the $count items that rose most and that fell most, in the
-- stars that their texts read as, with the aspects that changed most that way.
with

spans as (

    select
        item,
        count(*) filter (date >= $recent_from) as count_recent,
        count(*) filter (date < $recent_from) as count_earlier,
        avg(stars) filter (date >= $recent_from) as after,
        avg(stars) filter (date < $recent_from) as before,
        stddev_samp(stars) as spread

    from scores
    where item is not null and score is not null and date between $earlier_from and $last_date
    group by item
    having least(count_recent, count_earlier) >= 5

),

movers as (

    select
        *,
        sign(after - before) as direction,
        abs(after - before) / (spread * sqrt(1 / count_recent + 1 / count_earlier)) as z

    from spans
    where z >= 2 and abs(after - before) >= 0.2
    qualify row_number() over (partition by direction order by z desc, item) <= $count

),

-- A fall is explained by complaints that grew, and a rise by praise that did.
changes as (

    select
        movers.item,
        mentions.aspect,
        count(distinct review) filter (date >= $recent_from) as count_reviews,
        count_reviews / any_value(count_recent) as after,
        count(distinct review) filter (date < $recent_from) / any_value(count_earlier) as before,
        arg_max(
            {'review': review, 'start': start::bigint}, (abs(score), review, start)
        ) filter (date >= $recent_from) as place

    from mentions
    inner join movers
        on mentions.item = movers.item and mentions.sentiment = if(direction > 0, 'pos', 'neg')
    where date between $earlier_from and $last_date
    group by movers.item, mentions.aspect

),

reasons as (

    select
        item,
        max_by(
            {'aspect': aspect, 'before': before, 'after': after}, (weight, aspect), 3
        ) as reasons,
        max_by(place, (weight, aspect), 1) as places

    from (select *, (after - before) / sqrt(before + 0.05) as weight from changes)
    where count_reviews >= 2 and weight > 0
    group by item

)

select movers.*, coalesce(reasons.reasons, []) as reasons, reasons.places
from movers
left join reasons using (item)
order by z desc, item
