-- One row for each lexicon that was adapted, whether or not the gate let it through.
select
    (record ->> 'number')::integer as version,
    runs.run,
    runs.started_at as created_at,
    (record ->> 'is_published')::boolean as is_published,
    (record ->> 'number') is not distinct from lexadapt_value('$.version') as is_current,
    (record ->> 'accuracy')::double as accuracy,
    (record ->> 'base_accuracy')::double as base_accuracy,
    record ->> 'file' as file

from lexadapt_records('$.versions[*]')
inner join runs on (record ->> 'run')::integer = runs.run
