-- One row for each review that an incident is judged by: those of its days, and of its baseline.
select
    incidents.alert,
    signs.review,
    signs.day,
    signs.day >= incidents.since as is_now,
    signs.copy,
    signs.is_negative,
    signs.is_positive,
    signs.terms
from incidents
join signs
    on signs.day between incidents.baseline_since and incidents.until
    and (incidents.item is null or signs.item = incidents.item)
where
    (incidents.family != 'surge' or not signs.is_rated)
    and (
        incidents.counted_segment is null
        or list_contains(signs.segments, incidents.counted_segment)
        -- A new version is compared with the versions before it.
        or incidents.is_inherited and signs.day < incidents.since and contains(
            array_to_string(signs.segments, chr(10)),
            split_part(incidents.counted_segment, '=', 1) || '='
        )
    )
qualify
    signs.is_stock
    or row_number() over (partition by alert, is_now, signs.copy order by signs.day, review) = 1
order by signs.day, signs.review
