-- What became of each row. `rows` has all the rows of some reviews, each with its dump's `status`
-- and its `number`, which is its place in the order in which the gate judged the dumps.
with

-- A version that only a held or dropped dump had brought stays out when it comes again.
-- Such a dump bars those with a number over its `bars_after`.
barred as (

    select later.dump, later.row
    from rows as later
    inner join (
        select aside.review, aside.wording, aside.rating, aside.label, aside.bars_after
        from rows as aside
        anti join rows as sound
            on aside.review = sound.review and aside.wording = sound.wording
            and aside.rating is not distinct from sound.rating
            and sound.status = 'accepted' and (sound.number <= aside.bars_after or sound.is_forced)
        where aside.bars_after is not null
    ) as aside on later.review = aside.review and later.wording = aside.wording
    where
        later.number > aside.bars_after and not later.is_forced
        and coalesce(later.rating = aside.rating, later.label = aside.label, later.rating is null)

),

sorted as (

    select
        *,
        case
            when bool_or(is_forgotten) over (partition by review) then 'forgotten'
            when row = cut_row or text_bytes = 0 and coalesce(id, label, rating::varchar, date::varchar) is null
                then 'unreadable'
            when status != 'accepted' or (dump, row) in (select (dump, row) from barred) then 'held'
        end as left_out,
        is_cut and text_bytes < max(text_bytes) over (partition by review, start) as is_excerpt

    from rows

),

compared as (

    select
        *,
        row_number() over earlier = 1 as is_first,
        text_bytes > 0 and not is_excerpt and wording != lag(wording) over earlier
        or rating != lag(rating ignore nulls) over earlier
        or date != lag(date ignore nulls) over earlier
        or item_hash != lag(item_hash ignore nulls) over earlier as differs

    from sorted
    window earlier as (partition by review, left_out order by number, row)

)

select coalesce(left_out, if(is_first, 'new', if(differs, 'edit', 'known'))) as fate
from compared
order by turn, dump, row
