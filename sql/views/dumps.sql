-- One row for each distinct dump, under the name and the run with which it first came.
select
    record ->> 'id' as dump,
    record ->> 'name' as name,
    record ->> 'location' as location,
    (record ->> 'run')::integer as run,
    (record ->> 'count_rows')::bigint as count_rows,
    (record ->> 'is_dropped')::boolean as is_dropped

from lexadapt_records('$.dumps[*]')
