-- One row for each of the $count best and worst items from $since on. Each
-- is ranked as if it had five average reviews more, so that a handful cannot win.
with

items as (

    select
        item,
        count(*) as count_reviews,
        avg(stars) as stars,
        count(*) filter (sentiment = 'neg') / count(*) as share_negative

    from scores
    where item is not null and score is not null and coalesce(date >= $since, true)
    group by item

),

ranked as (

    select
        *,
        (stars - avg(stars) over ()) * count_reviews / (count_reviews + 5) as lead,
        lead > 0 as is_best

    from items

)

select * from ranked
where (select count(*) from items) > 1
qualify row_number() over (partition by is_best order by abs(lead) desc, item) <= $count
order by abs(lead) desc, item
