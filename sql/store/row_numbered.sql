-- One row for each dump whose ids only number its rows.
-- Small integers may be true ids, so it takes evidence: they name other texts somewhere else.
with

uses as (

    select
        dumps.dump,
        dumps.starts_low,
        stored.id_hash,
        stored.key

    from read_parquet($sightings, filename = true, hive_partitioning = false) as sightings
    inner join dumps on parse_filename(sightings.filename) = dumps.sightings
    inner join read_parquet($reviews, hive_partitioning = false) as stored
        on sightings.review = stored.id
    where stored.id_hash is not null

),

shared_ids as (

    select
        id_hash,
        min(key) != max(key) as is_contested,
        min(key) filter (starts_low) != max(key) filter (starts_low) as is_contested_low

    from uses
    group by id_hash
    having count(*) > 1

),

-- Texts that each dump has once, but under different numbers.
moved_texts as (

    select key
    from uses
    where id_hash in (select id_hash from shared_ids where is_contested)
    group by key
    having min(id_hash) != max(id_hash) and count(*) = count(distinct dump)

),

evidence as (

    select
        uses.dump,
        count(*) as count_rows,
        count(shared_ids.id_hash) as count_shared,
        count(*) filter (shared_ids.is_contested) as count_contested,
        count(*) filter (shared_ids.is_contested and moved_texts.key is not null) as count_moved,
        bool_or(uses.starts_low and shared_ids.is_contested_low) as is_numbered_alike

    from uses
    left join shared_ids on uses.id_hash = shared_ids.id_hash
    left join moved_texts on uses.key = moved_texts.key
    group by uses.dump

)

select dump
from evidence
where
    2 * count_contested > count_rows
    or (2 * count_contested > count_shared and is_numbered_alike)
    or 2 * count_moved > count_contested
