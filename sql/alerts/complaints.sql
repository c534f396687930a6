-- One row for each dated review and each thing that it complains of. A null
-- aspect stands for a review that is negative as a whole.
-- With a set of aspects, a mention counts for its aspect and for its own term.
create or replace temporary table complaints as

with

subjects as (

    select review, item, date, unnest(list_distinct([aspect, term])) as aspect
    from mentions
    where sentiment = 'neg'
    union
    select review, item, date, null as aspect
    from scores
    where sentiment = 'neg'

)

select review, item, date_trunc($period, date)::date as period, aspect
from subjects
where date is not null
