-- One row for each period, item and thing complained of: how many reviews do so. A null
-- item means all of them, and a null aspect stands for reviews that are negative as a whole.
-- With a set of aspects, a mention counts for its aspect and for its own term.
create or replace temporary table complaints as

with

said as (

    select review, item, date, unnest(if(aspect = term, [aspect], [aspect, term])) as aspect
    from mentions
    where sentiment = 'neg' and date is not null
    union
    select review, item, date, null as aspect
    from scores
    where sentiment = 'neg' and date is not null

),

by_item as (

    select step_of(date, $period) as step, item, aspect, count(*) as count_own
    from said
    group by step, item, aspect

)

select step, item, aspect, sum(count_own)::integer as count_own
from by_item
group by grouping sets ((step, item, aspect), (step, aspect))
having grouping(item) = 1 or item is not null
