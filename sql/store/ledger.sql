-- One row for each stored review. Its status is one of:
--   live        it counts, and has counted since the run `since`
--   superseded  it is an earlier self or a copy of another
--   expired     it is older than the window
--   set aside   only dumps that are held or dropped hold it
--   unwanted    it is forgotten or no dump holds it, so it must leave the store's files
-- `dumps` has a row for each dump, and `id_spaces` one for each source whose ids a dump uses.
copy (

    with

    listed as not materialized (

        select
            listings.review,
            dumps.recency,
            dumps.is_accepted,
            (dumps.recency::bigint << 32) + listings.place as place

        from read_parquet($listings, filename = true, hive_partitioning = false) as listings
        inner join dumps on parse_filename(listings.filename) = dumps.listing

    ),

    origins as (

        select
            review,
            coalesce(min(recency) filter (is_accepted), max(recency)) as recency,
            max(place) filter (is_accepted) as last_place

        from listed
        group by review

    ),

    stored as (

        select
            reviews.id as review,
            reviews.id_hash,
            reviews.key,
            reviews.content,
            reviews.copy,
            reviews.topic,
            reviews.likeness,
            reviews.date,
            reviews.language,
            reviews.label,
            reviews.rating,
            shards.number as shard,
            origins.recency,
            origins.last_place

        from read_parquet($reviews, filename = true, hive_partitioning = false) as reviews
        inner join shards on parse_filename(reviews.filename) = shards.file
        left join origins on reviews.id = origins.review

    ),

    -- Only an id that several rows have, or a forgotten review had, needs a closer look.
    shared_ids as (

        select id_hash from stored where id_hash is not null group by id_hash having count(*) > 1
        union
        select id_hash from tombstones

    ),

    claims as (

        select
            stored.review,
            stored.id_hash,
            id_spaces.source,
            max(listed.place) filter (listed.is_accepted) as place,
            -- A date after the dump came is a slip.
            min(if(stored.date <= id_spaces.arrived + 1, stored.date, null)) as date

        from stored
        inner join listed on stored.review = listed.review
        inner join id_spaces on listed.recency = id_spaces.recency
        where stored.id_hash in (from shared_ids)
        group by stored.review, stored.id_hash, id_spaces.source

    ),

    -- A tombstone with no source is from format 1, and is one hash of any kind.
    forgotten as (

        select claims.review
        from claims
        inner join tombstones on claims.id_hash = tombstones.id_hash
        where claims.source = coalesce(tombstones.source, claims.source)

        union

        select review
        from stored
        where
            review in (select review from tombstones)
            or xor(id_hash, key) in (select id_with_text from tombstones)
            or likeness in (select likeness from tombstones where id_hash is null)
            or (
                id_hash is null
                and (
                    likeness in (select likeness from tombstones)
                    or xor(likeness, topic) in (select likeness from tombstones)
                    or key in (select key from tombstones where is_personal)
                )
            )

    ),

    -- Of a review's versions, the latest date wins, then the newest dump, then the last row.
    -- Dates decide only where every version has one.
    edited as (

        select review
        from (
            select *, bool_and(date is not null) over (partition by source, id_hash) as has_dates
            from claims
            where place is not null
        )
        qualify row_number() over (
            partition by source, id_hash order by if(has_dates, date, null) desc, place desc
        ) > 1

    ),

    contenders as not materialized (

        select * from stored
        where last_place is not null and review not in (from forgotten)

    ),

    -- A row with no id gives way to its like with an id or an item, and then to a later one.
    repeated as (

        select bare.review
        from contenders as bare
        semi join contenders as other on bare.likeness = other.likeness and other.id_hash is not null
        where bare.id_hash is null

        union all

        select bare.review
        from contenders as bare
        semi join contenders as other
            on bare.likeness = xor(other.likeness, other.topic) and other.topic != 0
        where bare.id_hash is null

        union all

        select review
        from contenders
        where id_hash is null
        qualify row_number() over (partition by likeness order by last_place desc) > 1

    ),

    superseded as (

        from edited
        union
        from repeated

    ),

    live_before as (

        select review, since from ledger_before where status = 'live'

    ),

    window_start as (

        select max(contenders.date) - $window_days::integer as date
        from contenders
        inner join dumps on contenders.recency = dumps.recency
        where $window_days::integer is not null and contenders.date <= dumps.arrived + 1

    )

    select
        stored.* exclude (recency, last_place, likeness),
        dumps.dump,
        dumps.source,
        case
            when stored.recency is null or forgotten.review is not null then 'unwanted'
            when stored.last_place is null then 'set aside'
            when superseded.review is not null then 'superseded'
            when stored.date <= window_start.date then 'expired'
            else 'live'
        end as status,
        coalesce(live_before.since, $run)::integer as since

    from stored
    cross join window_start
    left join forgotten on stored.review = forgotten.review
    left join superseded on stored.review = superseded.review
    left join dumps on stored.recency = dumps.recency
    left join live_before on stored.review = live_before.review

) to $target (format parquet)
