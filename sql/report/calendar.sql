-- One row for each day, which is null for the reviews with no date.
select
    day,
    sum(count_reviews)::bigint as count_reviews,
    (select count(distinct item) from days) as count_items

from days
group by day
