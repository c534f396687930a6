-- One row for each incident that the reviews bear out: its numbers, its kind, and its reviews.
with marked as (
    select
        *,
        case family
            when 'cause' then list_has_any(in_scope.terms, risen)
            when 'surge' then true
            else is_negative
        end as complains,
        is_now and complains = (family != 'better') as tells,
        count(*) filter (tells) over (partition by alert, copy) as count_copies
    from in_scope
    join incidents using (alert)
),

counted as (
    select
        alert,
        family,
        q_value,
        count(*) filter (is_now) as count_reviews,
        count(*) filter (is_now and complains) as count_complaints,
        count(*) filter (not is_now) as count_reviews_before,
        -- A surge is in texts a day, and all else in shares of the reviews.
        if(family = 'surge', until - since + 1, count_reviews) as size,
        count_complaints / size as after,
        count(*) filter (not is_now and complains)
        / if(family = 'surge', since - baseline_since, count_reviews_before) as before,
        max(count_copies) as most_copies,
        avg(is_positive::int) filter (tells) as share_positive,
        list(review order by day, review) filter (tells) as telling
    from marked
    group by alert, family, baseline_since, since, until, q_value
)

select
    * exclude (family, q_value, size, most_copies, share_positive),
    case
        when family in ('better', 'surge') then family
        when family = 'cause' and before <= after / 10 then 'new complaint'
        else 'worse'
    end as kind
from counted
where
    count_reviews_before > 0
    and telling is not null
    -- Even a text that anyone might write makes no incident by itself.
    and size * (after - before) * if(family = 'better', -1, 1) > 2 * most_copies
    -- Contented people grumble in passing about many things, and are often misread.
    and (family != 'cause' or share_positive <= 1 / 3 or q_value <= 1e-5)
