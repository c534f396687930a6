-- Which rows are one review. One row for each of the `pending` rows, with its `review`, the
-- `evidence` that joins it to an earlier row, and the kind of `doubt` where there was too little.
--
-- Dumps take turns, oldest first, and each is set against all the rows before it. So the result
-- depends on which dumps there are, and never on when they came. `settled` are rows whose review
-- is known already. `describe` in lexadapt/store/ingest/identity.py explains the columns.
-- `$most` is a half, `$some` a tenth and `$many` ten.
with recursive

every_row as (from pending union all by name from settled),

-- A row that shares nothing with another dump is a review of its own, and needs no turn.
sharing as materialized (

    from pending
    where
        id_hash in (select id_hash from every_row group by all having min(turn) < max(turn))
        or opening in (select opening from every_row group by all having min(turn) < max(turn))
        or text_hash in (select text_hash from every_row group by all having min(turn) < max(turn))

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
        from settled
        union all by name
        select sharing.*, review from sharing inner join recurring.placed using (dump, row)
    )
    where turn < (select min(turn) from new) and (
        id_hash in (select id_hash from new)
        or opening in (select opening from new)
        or text_hash in (select text_hash from new)
    )
    qualify row_number() over (partition by review, id_hash, text_hash order by turn desc, row desc) = 1

),

-- 1. Where does the dump overlap each earlier one? Many people write "Good", so only the texts
-- that each has once can show that.
same_text as materialized (

    select
        new.key, new.weight, new.is_personal, old.review, old.dump, old.place,
        least(new.dump_weight, old.dump_weight) as dump_weight,
        (new.date, new.item_hash) is distinct from (old.date, old.item_hash) as has_changed,
        coalesce(abs(new.date - old.date) <= 1, true) as is_near

    from new inner join old using (text_hash)
    where new.is_once and old.is_once

),

overlapping as materialized (

    select
        dump,
        sum(weight) / min(dump_weight) as share,
        -- The stretch of its rows that is shared.
        coalesce(min(place) filter (weight >= $telling_bytes), min(place)) + 1 as first_place,
        coalesce(max(place) filter (weight >= $telling_bytes), max(place)) as last_place,
        -- As when an item was renamed, or the dates moved to another time zone.
        sum(weight * has_changed::integer) >= $some * sum(weight) as is_redescribed

    from same_text
    group by dump
    having
        share >= $most and sum(weight) >= $telling_bytes
        or sum(weight) filter (is_personal and is_near) >= least($some * min(dump_weight), 3 * $personal_bytes)

),

-- Dumps of one source also overlap on a day for which they have mostly the same texts.
overlapping_days as (

    select old.dump, date
    from (select distinct text_hash, date, count_that_day, source from new) as new
    inner join (select distinct text_hash, date, dump, count_that_day, source from old) as old
        using (text_hash, date, source)
    group by old.dump, date
    having count(*) >= $most * min(least(new.count_that_day, old.count_that_day))

),

-- 2. Are the ids real: does one id mean one review in this dump and in each earlier one?
same_id as materialized (

    select
        new,
        old,
        (new.text_hash = old.text_hash or new.opening = old.opening)
        and (new.weight >= $short_bytes or coalesce(new.date = old.date, true)) as is_alike,
        not is_alike and least(new.weight, old.weight) > 0 as is_clash,
        coalesce(new.item_hash != old.item_hash, false) as is_other_item,
        new.source = old.source as is_same_source

    from new inner join old using (id_hash)

),

ids as materialized (

    select
        old.dump,
        count(distinct new.text_hash) filter (is_clash) as count_clashes,
        -- People edit a review here and there. Row numbers, and two shops' ids, clash in a block.
        not bool_or(new.counts_from_start and old.counts_from_start) and coalesce(
            count_clashes < 3
            or max(new.id_number) filter (is_clash) - min(new.id_number) filter (is_clash) >= 2 * count_clashes,
            true
        ) as are_clashes_scattered,
        -- The size of the dump whose ids lie mostly beyond the other's, if they are numbers.
        max(case
            when new.middle_id > old.highest_id then new.count_ids
            when old.middle_id > new.highest_id or new.id_number is null then old.count_ids
        end) as count_beyond,

        count(distinct new.text_hash) filter (is_alike) > count_clashes as do_agree,
        bool_and(new.has_random_ids and old.has_random_ids) as look_random,
        count_if(new.date = old.date and new.rating = old.rating) >= (1 - $some) * count(*)
        and min(new.date) < max(new.date) as keep_date_and_rating,
        are_clashes_scattered and count_clashes <= $some * count_beyond as run_on,
        bool_and(new.has_sure_ids) or bool_or(new.has_named_ids) and count_clashes < $many as are_named,

        do_agree or look_random or keep_date_and_rating
        or bool_and(is_same_source) and (run_on or are_named)
        -- A forgotten text is not there to compare.
        or bool_and(old.is_forgotten and (is_same_source or not new.is_number)) as are_real

    from same_id
    group by old.dump

),

-- 3. A real id is one review, unless both its text and its item differ.
by_id as materialized (

    from (
        select
            new.key, old.review, is_alike,
            if(is_alike, 'same id and much the same text', 'same id, and the ids are real') as evidence

        from same_id inner join ids on old.dump = ids.dump
        where are_real and (
            is_alike
            or not is_other_item
            -- A text that is there under another id has only been renumbered.
            and new.key not in (select key from same_text where weight >= $short_bytes)
            and old.review not in (select review from same_text where weight >= $short_bytes)
        )
        qualify row_number() over (
            partition by new.key order by is_alike desc, is_same_source desc, old.turn desc, old.review
        ) = 1
    )
    qualify row_number() over (partition by review order by is_alike desc, key) = 1

),

-- 4. One text is one review if it is one person's, or where two dumps overlap.
unplaced as materialized (from new where is_first_twin and key not in (select key from by_id)),

candidates as materialized (

    select
        old.*,
        new.is_personal and old.is_personal as is_one_persons,
        new.has_ids and old.id_hash is not null and not (new.counts_from_start and old.counts_from_start)
            as has_another_id,
        coalesce(share >= 0.99 or place between first_place - is_once::integer and last_place, false)
            as is_in_overlap,
        has_another_id and do_agree is true as is_another_review,
        -- With the same date and item.
        is_one_persons or not is_another_review and (
            is_in_overlap
            or share is not null and old.date is not null
            or overlapping_days.dump is not null and not has_another_id
        ) as may_be_copy,
        -- With another date or item.
        not is_another_review
        and if(is_one_persons, is_in_overlap or not has_another_id, is_in_overlap and is_redescribed)
            as may_have_changed

    from old
    inner join (
        select
            text_hash, is_personal, counts_from_start, first_date, last_date,
            bool_and(id_hash is not null) as has_ids
        from unplaced group by all
    ) as new using (text_hash)
    left join overlapping on old.dump = overlapping.dump
    left join overlapping_days on old.dump = overlapping_days.dump and old.date = overlapping_days.date
    left join ids on old.dump = ids.dump
    where
        review not in (select review from by_id)
        and (is_one_persons or coalesce(old.date between new.first_date - 1 and new.last_date + 1, true))
    qualify row_number() over (partition by review order by turn desc, row) = 1

),

-- Copies pair off one to one, so the larger count stands: first those that are alike in all.
by_copy as materialized (

    select new.key, old.review, 'same text, date and item' as evidence
    from (
        select *, row_number() over (partition by text_hash, date, item_hash order by rating, row) as copy
        from unplaced
    ) as new
    inner join (
        select *, row_number() over (partition by text_hash, date, item_hash order by rating, turn, row) as copy
        from candidates where may_be_copy
    ) as old on (new.text_hash, new.copy) = (old.text_hash, old.copy)
        and (new.date, new.item_hash) is not distinct from (old.date, old.item_hash)

),

by_text as (

    select new.key, old.review, 'same text' as evidence
    from (
        select *, row_number() over (partition by text_hash order by date, rating, row) as copy
        from unplaced where key not in (select key from by_copy)
    ) as new
    inner join (
        select *, row_number() over (partition by text_hash order by date, rating, turn, row) as copy
        from candidates where may_have_changed and review not in (select review from by_copy)
    ) as old using (text_hash, copy)
    where new.weight >= $telling_bytes or coalesce(abs(new.date - old.date) <= 1, true)

),

joined as materialized (select key, review, evidence from by_id union all from by_copy union all from by_text),

-- 5. In doubt both count, and the run says so.
doubts as (

    select new.key, 'id' as doubt
    from same_id inner join ids on old.dump = ids.dump
    where
        old.review not in (select review from joined)
        and (are_real or not is_other_item) and (is_same_source or count_clashes < $many)

    union all

    select new.key, 'text'
    from unplaced as new
    semi join (
        select *, dump in (select dump from same_text where weight >= $telling_bytes and is_near) as may_overlap
        from candidates
        where review not in (select review from joined) and (may_be_copy or not has_another_id)
    ) as old on new.text_hash = old.text_hash and (
        is_one_persons and not has_another_id
        or may_overlap and coalesce(abs(new.date - old.date) <= 1, true)
        or coalesce(new.date = old.date, true) and coalesce(new.item_hash = old.item_hash, true)
    )

    union all

    select new.key, 'text'
    from unplaced as new
    semi join (from old where review not in (select review from joined)) as old
        on new.opening = old.opening and new.text_hash != old.text_hash
        and new.weight >= $telling_bytes and coalesce(new.item_hash = old.item_hash, true)
        and (new.id_hash is null or old.id_hash is null or new.counts_from_start and old.counts_from_start)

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
