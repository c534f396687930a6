-- One row for each row of `significant` that tells something that no other does.
create or replace temporary table news as

with

-- Several periods together are no news once one of them has been reported.
first_told as (

    select *, row_number() over () as alert
    from significant as own
    where span = 1 or not exists (
        select 1 from significant as other
        where other.item is not distinct from own.item
            and other.aspect is not distinct from own.aspect
            and (other.kind = 'better') = (own.kind = 'better')
            and other.step between own.step - own.span + 1 and own.step
            and (other.step < own.step or other.span = 1)
    )

),

overall as (

    select * from first_told where item is null

),

by_item as (

    select
        overall.alert,
        complaints.item,
        sum(count_own) filter (complaints.step > overall.step - span) as count_complaints,
        sum(count_own) filter (complaints.step <= overall.step - span) as count_complaints_before

    from overall
    inner join complaints
        on overall.aspect is not distinct from complaints.aspect
        and overall.step - complaints.step between 0 and span + reach - 1
    group by overall.alert, complaints.item

),

-- What each item with a past would have given, had nothing changed but the mix of
-- items, and had those with an alert of their own stayed as they were.
corrections as (

    select
        overall.alert,
        sum(
            if(
                own.item is not null,
                coalesce(by_item.count_complaints, 0),
                sizes.count_reviews * coalesce(by_item.count_complaints_before, 0)
                / sizes.count_reviews_before
            ) - sizes.count_reviews * overall.before
        ) as count_complaints,
        count(own.item) as count_items_told

    from overall
    inner join sizes on overall.period = sizes.period and overall.span = sizes.span
    left join by_item on overall.alert = by_item.alert and sizes.item = by_item.item
    left join (select distinct period, item, aspect from significant) as own
        on sizes.period = own.period
        and sizes.item = own.item
        and overall.aspect is not distinct from own.aspect
    where sizes.item is not null and sizes.count_reviews_before > 0
    group by overall.alert

)

-- An alert for all items stays if those causes explain less than half of its change,
-- or if it is shared by several items.
select first_told.*
from first_told
left join corrections using (alert)
where corrections.alert is null
    or corrections.count_items_told > 2
    or corrections.count_complaints / (count_reviews * (after - before)) < 0.5
