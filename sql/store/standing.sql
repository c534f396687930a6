-- One row for each review that has a row that counts: the values that stand.
-- The latest date wins if every row has one, and else the newest dump and then the last row.
-- A value that is missing from a later row stays as it was, and so does a text that it cuts short.
with

dated as (

    select
        *,
        coalesce(date, max(date) over (partition by review, text_hash)) as known_date,
        coalesce(known_date <= arrived + 1, false) as has_date,  -- One after the dump came is a slip.
        text_bytes > 0
        and not (is_cut and text_bytes < max(text_bytes) over (partition by review, start)) as has_text

    from counting

),

ranked as (

    select *, (if(bool_and(has_date) over (partition by review), known_date, null), turn, row) as rank
    from dated

),

standing as (

    select
        review,
        arg_max(text_hash, (has_text, rank)) as text_hash,
        arg_max(text_bytes, (has_text, rank)) as text_bytes,
        arg_max(id, rank) as id,
        arg_max(date, rank) as date,
        arg_max(rating, rank) as rating,
        -- Three stars have no label, and that is not a missing value.
        arg_max_null(label, (rating is not null or label is not null, rank)) as label,
        arg_max(item_hash, rank) as item_hash,
        arg_max(stated_language, rank) as stated_language,
        -- A patch drops its nulls.
        list_reduce(
            list(json_merge_patch('{}', kept) order by rank) filter (kept is not null),
            lambda old, new: json_merge_patch(old, new)
        )::varchar as kept

    from ranked
    group by review

)

-- The review belongs to the oldest dump that has its text.
select
    standing.*,
    arg_min(counting.dump, counting.turn) as dump,
    arg_min(counting.source, counting.turn) as source

from standing
inner join counting on standing.review = counting.review and standing.text_hash = counting.text_hash
group by all
