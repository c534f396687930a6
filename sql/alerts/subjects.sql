-- One row for each item and aspect with enough complaints to be tested. The next steps
-- have millions of rows, and sort them far quicker by the number `subject` than by name.
create or replace temporary table subjects as

select
    (row_number() over ())::integer as subject,
    item,
    aspect,
    min(step) as first_step,
    max(step) + $long_span + $long_reach - 1 as last_step

from complaints
group by item, aspect
having sum(count_own) >= $min_complaints
