-- One row for each stored review. Its status is one of:
--   live        it counts, and has counted since the run `since`
--   superseded  it is an earlier self or a copy of another
--   expired     it is older than the window
--   dropped     only dropped dumps hold it
--   unwanted    it is forgotten or no dump holds it, so it must leave the store's files
copy (

    with

    sighted as (

        select
            sightings.review,
            min(dumps.recency) filter (not dumps.is_dropped) as first_recency,
            max((dumps.recency::bigint << 32) + sightings.place)
                filter (not dumps.is_dropped) as last_place,
            bool_or(not dumps.is_dropped and row_numbered.dump is null) as is_id_trusted

        from read_parquet($sightings, filename = true, hive_partitioning = false) as sightings
        inner join dumps on parse_filename(sightings.filename) = dumps.sightings
        left join row_numbered on dumps.dump = row_numbered.dump
        group by sightings.review

    ),

    stored as (

        select
            reviews.* exclude (id, filename, text, source_id),
            reviews.id as review,
            parse_filename(reviews.filename) as shard,
            sighted.first_recency,
            sighted.last_place,
            coalesce(sighted.is_id_trusted and reviews.id_hash is not null, false) as has_true_id,
            sighted.review is null
            or reviews.id in (from tombstones)
            or coalesce(reviews.id_hash in (from tombstones), false)
            or coalesce(xor(reviews.id_hash, reviews.key) in (from tombstones), false)
            or (
                not has_true_id
                and (reviews.content in (from tombstones) or reviews.key in (from tombstones))
            ) as is_unwanted

        from read_parquet($reviews, filename = true, hive_partitioning = false) as reviews
        left join sighted on reviews.id = sighted.review

    ),

    contenders as (

        select * from stored
        where not is_unwanted and last_place is not null

    ),

    -- Of a review's versions, the latest date wins, then the newest dump, then the last row.
    winners as (

        select
            arg_max(review, (coalesce(date, date '0001-01-01'), last_place)) as review,
            max(date) as date

        from contenders
        where has_true_id or content not in (select content from contenders where has_true_id)
        group by if(has_true_id, id_hash, content)

    ),

    -- A date in the future is a slip, and must not empty the window.
    window_start as (

        select max(date) - $window_days::integer as date
        from winners
        where date <= current_date + 1

    )

    select
        stored.review,
        stored.shard,
        dumps.dump,
        case
            when stored.is_unwanted then 'unwanted'
            when stored.last_place is null then 'dropped'
            when winners.review is null then 'superseded'
            when stored.date <= window_start.date then 'expired'
            else 'live'
        end as status,
        coalesce(live_before.since, $run)::integer as since,
        stored.has_true_id,
        stored.key,
        stored.language,
        stored.label,
        stored.rating

    from stored
    cross join window_start
    left join winners on stored.review = winners.review
    left join dumps on stored.first_recency = dumps.recency
    left join live_before on stored.review = live_before.review

) to $target (format parquet)
