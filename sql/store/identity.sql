-- Which rows are one review: for each `pending` row, its `review`, the `evidence` that joins it
-- to an earlier row, and the kind of `doubt` where there was too little.
--
--   1. The same id is one review, if the ids are real.
--   2. The same long text is one review, unless two ids keep them apart.
--   3. The same short text is one review only where two dumps overlap.
--   4. In doubt both count.
--
-- Dumps take turns, oldest first, so the result depends on which dumps there are and never on
-- when they came. The reviews of `settled` rows are known already. `describe` in
-- lexadapt/store/ingest/identity.py explains the columns.
with recursive

every_row as not materialized (from pending union all by name from settled),

-- A row that shares nothing with another dump is a review of its own, and needs no turn.
sharing as materialized (
    from pending
    where id_hash in (select id_hash from every_row group by all having min(turn) < max(turn))
        or opening in (select opening from every_row group by all having min(turn) < max(turn))
        or wording in (select wording from every_row group by all having min(turn) < max(turn))
),

placed (turn, dump, row, review, evidence, doubt) as (
select -1, '', null::uinteger, null::ubigint, '', '' union all (with

new as materialized (
    from sharing
    where turn = (select min(turn) from sharing where turn > (select max(turn) from placed))
),

-- Each earlier version of each review, where it was last seen.
old as materialized (
    select * replace (bool_or(is_forgotten) over (partition by review) as is_forgotten)
    from (
        from settled where turn < (select min(turn) from new)
        union all by name
        select sharing.*, review from sharing inner join recurring.placed using (dump, row)
    )
    where id_hash in (select id_hash from new)
        or opening in (select opening from new)
        or wording in (select wording from new)
    qualify row_number() over (partition by review, id_hash, wording order by turn desc, row desc) = 1
),

-- Many people write "Good", so only a text that each of two dumps has once shows anything.
same_text as materialized (
    select
        new,
        old,
        coalesce(abs(new.date - old.date) <= 1, true) as is_near,
        new.time - old.time as lag
    from new inner join old using (wording)
    where new.is_once and old.is_once and (new.is_telling or is_near)
),

same_id as materialized (
    select
        new,
        old,
        new.wording = old.wording or new.opening = old.opening as is_alike,
        not is_alike and least(new.weight, old.weight) > 0 as is_clash,
        coalesce(new.item_hash != old.item_hash, false) as is_other_item,
        new.source = old.source as is_same_source
    from new inner join old using (id_hash)
),

-- Rule 1. Does one id mean one review, in this dump and in each earlier one?
ids as materialized (
    select
        old.dump,
        count(distinct new.wording) filter (is_clash) as count_clashes,
        count(distinct new.wording) filter (
            is_alike and (new.is_telling or coalesce(new.date = old.date, true))
        ) > count_clashes as agree_on_texts,
        count_if(new.date = old.date and new.rating = old.rating) >= 0.9 * count(*)
            and min(new.date) < max(new.date) as agree_on_dates_and_ratings,
        -- The ids of another shop would clash with the last of the earlier ones too.
        coalesce(
            bool_and(new.middle_id > old.highest_id and new.id_number < old.highest_id),
            count_clashes <= 0.1 * min(old.count_ids)
        ) and not bool_or(new.counts_from_start) as run_on,
        bool_and(new.has_sure_ids) or bool_and(new.has_named_ids) and count_clashes < 10 as are_named,

        bool_and(new.has_random_ids and old.has_random_ids)
        or agree_on_texts
        or agree_on_dates_and_ratings
        or bool_and(is_same_source) and (run_on or are_named)
        or bool_and(old.is_forgotten and (is_same_source or not new.is_number)) as are_real
    from same_id
    group by old.dump
),

by_id as materialized (
    from (
        select new.key, old.review, is_alike
        from same_id inner join ids on old.dump = ids.dump
        -- Another text for the same item is an edit, unless either has only moved to another id.
        where are_real and (
            is_alike or not is_other_item
            and new.key not in (select new.key from same_text)
            and old.review not in (select old.review from same_text)
        )
        qualify row_number() over (
            partition by new.key order by is_alike desc, is_same_source desc, old.turn desc, old.review
        ) = 1
    )
    qualify row_number() over (partition by review order by is_alike desc, key) = 1
),

unplaced as materialized (from new where is_first_twin and key not in (select key from by_id)),

-- Rules 2 and 3. Two dumps overlap if they share half of the smaller, or a few long texts.
overlapping as (
    select
        old.dump,
        sum(new.weight) / min(least(new.dump_weight, old.dump_weight)) as share,
        min(old.row) filter (new.is_telling) as first_row,
        max(old.row) filter (new.is_telling) as last_row,
        -- As when an item was renamed, or the dates moved to another time zone.
        count_if(new.described != old.described) >= 0.1 * count(*) as is_redescribed,
        -- If their clocks agree, in whatever zone, the time of day tells one "Good" from another.
        if(count(distinct new.time % 86400) > 2 and quantile_disc(lag, 0.1) = quantile_disc(lag, 0.9),
            quantile_disc(lag, 0.1), null) as clock_lag
    from same_text
    group by old.dump
    having share >= 0.5 and sum(new.weight) >= $telling_bytes or count_if(new.is_long and is_near) >= 3
),

-- They also overlap on a day for which one has all the texts of the other.
overlapping_days as (
    select old.dump, date
    from (select distinct wording, date, count_that_day from new) as new
    inner join (select distinct wording, date, count_that_day, dump from old) as old
        using (wording, date)
    group by old.dump, date
    having count(*) = min(least(new.count_that_day, old.count_that_day))
),

candidates as materialized (
    select
        old.*,
        new.is_long and old.is_long as are_long,
        new.has_ids and old.id_hash is not null and not (new.counts_from_start and old.counts_from_start)
            as has_another_id,
        old.time + clock_lag is not null as is_timed,
        coalesce(if(is_timed, timed.time is not null, share >= 0.99 or row between first_row and last_row), false)
            and not (has_another_id and agree_on_texts is true) as is_in_overlap,
        are_long or is_in_overlap or overlapping_days.dump is not null and not (has_another_id or is_timed)
            as may_be_copy,
        -- A forgotten row has lost its rating.
        if(are_long, is_in_overlap or not has_another_id, may_be_copy and (is_redescribed or is_forgotten))
            as may_have_changed
    from old
    inner join (
        select wording, is_long, counts_from_start, first_date, last_date, bool_and(id_hash is not null) as has_ids
        from unplaced group by all
    ) as new on old.wording = new.wording
    left join overlapping on old.dump = overlapping.dump
    left join (select distinct wording, time from unplaced) as timed
        on old.wording = timed.wording and old.time + clock_lag = timed.time
    left join overlapping_days on old.dump = overlapping_days.dump and old.date = overlapping_days.date
    left join ids on old.dump = ids.dump
    where review not in (select review from by_id)
        and (is_telling or coalesce(old.date between new.first_date - 1 and new.last_date + 1, true))
    qualify row_number() over (partition by review order by turn desc, row) = 1
),

-- Copies pair off one to one, so the larger count stands: first those that are alike in all.
by_copy as materialized (
    select new.key, old.review
    from (
        select *, row_number() over (partition by wording, described order by row) as copy
        from unplaced
    ) as new
    inner join (
        select *, row_number() over (partition by wording, described order by turn, row) as copy
        from candidates where may_be_copy
    ) as old using (wording, described, copy)
),

by_text as (
    select new.key, old.review
    from (
        select *, row_number() over (partition by wording order by date, rating, row) as copy
        from unplaced where key not in (select key from by_copy)
    ) as new
    inner join (
        select *, row_number() over (partition by wording order by date, rating, turn, row) as copy
        from candidates where may_have_changed and review not in (select review from by_copy)
    ) as old using (wording, copy)
    where new.is_telling or coalesce(abs(new.date - old.date) <= 1, true)
),

joined as materialized (
    select key, review, if(is_alike, 'same id and much the same text', 'same id, and the ids are real') as evidence
    from by_id
    union all select key, review, 'same text, date, item and rating' from by_copy
    union all select key, review, 'same text' from by_text
),

-- Rule 4. An earlier review that no row was joined to may still be the same as a new one.
doubts as (
    select new.key, 'id' as doubt
    from same_id inner join ids on old.dump = ids.dump
    where old.review not in (select review from joined)
        and (are_real or not is_other_item) and (is_same_source or count_clashes < 10)

    union all

    select new.key, 'text'
    from unplaced as new
    semi join (
        select distinct opening, date, id_hash is null or counts_from_start or dump in (
            select dump from overlapping except select dump from ids where agree_on_texts
        ) as lacks_real_id
        from old where review not in (select review from joined)
    ) as old on new.opening = old.opening
        and (new.id_hash is null or old.lacks_real_id)
        and (new.is_telling or coalesce(abs(new.date - old.date) <= 1, true))
)

select turn, dump, row, coalesce(review, key), evidence, doubt
from new
left join joined using (key)
left join (select key, min(doubt) as doubt from doubts group by key) using (key)

))

select
    coalesce(review, key) as review,
    if(is_first_twin, evidence, 'repeated in its dump') as evidence,
    if(is_first_twin and placed.evidence is null, if(is_reused_id, 'id', doubt), null) as doubt
from pending left join placed using (dump, row)
order by pending.turn, dump, row
