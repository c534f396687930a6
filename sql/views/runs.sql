-- One row for each change to the store. `version` is the published one after it.
select
    (record ->> 'number')::integer as run,
    (record ->> 'started_at')::timestamp as started_at,
    record ->> 'action' as action,
    record ->> 'status' as status,
    (record ->> 'candidate')::integer as candidate,
    (record ->> 'version')::integer as version,
    (record ->> 'accuracy')::double as accuracy,
    (record ->> 'previous_accuracy')::double as previous_accuracy,
    (record ->> 'base_accuracy')::double as base_accuracy,
    (record ->> 'p_value')::double as p_value,
    (record ->> 'count_reviews')::bigint as count_reviews,
    (record ->> 'count_tagged')::bigint as count_tagged,
    (record ->> 'count_pos')::bigint as count_pos,
    (record ->> 'count_neg')::bigint as count_neg,
    (record ->> 'count_held_out')::bigint as count_held_out,
    (record ->> 'seconds')::double as seconds,
    record ->> '$.inputs.*' as inputs,
    record ->> '$.skipped[*].name' as skipped,
    record ->> '$.suspects[*].name' as suspects,
    record ->> 'settings' as settings,
    record ->> 'message' as message,
    record ->> 'report' as report

from lexadapt_records('$.runs[*]')
