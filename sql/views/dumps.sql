-- One row for each distinct dump, under the name and the run with which it first came.
select
    record ->> 'id' as dump,
    record ->> 'name' as name,
    record ->> 'location' as location,
    (record ->> 'run')::integer as run,
    (record ->> 'count_rows')::bigint as count_rows,
    (record ->> 'status') = 'dropped' as is_dropped,
    record ->> 'source' as source,
    record ->> 'status' as status,
    record ->> 'reason' as reason,
    record ->> 'scale' as scale,
    record ->> 'date_order' as date_order

from lexadapt_records('$.dumps[*]')
