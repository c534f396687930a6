-- One row for each item and aspect with enough complaints to be tested, with its number
-- `subject`. The rows of `shares` are made for one `batch` at a time, so that they fit in memory.
create or replace temporary table subjects as

with

frequent as (

    select
        item,
        aspect,
        min(step) as first_step,
        least(max(step) + $long_span + $long_reach - 1, (select max(step) from sizes)) as last_step

    from complaints
    group by item, aspect
    having sum(count_own) >= $min_complaints

)

select
    *,
    (row_number() over earlier)::integer as subject,
    (sum(last_step - first_step + 1) over earlier // $batch_rows)::integer as batch

from frequent
window earlier as (order by item, aspect rows unbounded preceding)
