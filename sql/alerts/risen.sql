-- One row for each term that tells of an incident: its share of the terms in complaints is well
-- above what it was. `evidence` is the log likelihood ratio of the two shares.
with uses as (
    select
        alert,
        is_now,
        is_positive,
        family != 'cause' or list_has_any(in_scope.terms, causes) as tells,
        unnest(in_scope.terms) as term
    from in_scope
    join incidents using (alert)
    where family != 'better'
),

by_term as (
    select
        alert,
        term,
        count(*) filter (is_now) as hits,
        count(*) filter (is_now and tells) as hits_that_tell,
        count(*) filter (is_now and not is_positive) as hits_of_critics,
        count(*) filter (not is_now) + 0.5::double as hits_before,
        sum(hits) over words_or_topics as size,
        -- A past with next to no complaints still shows that a term was rare.
        sum(count(*) filter (not is_now)) over words_or_topics
        + if(term > 0, 100, 30) as size_before
    from uses
    group by alert, term
    window words_or_topics as (partition by alert, term > 0)
),

people as (
    select alert, count(*) as count_reviews, count(*) filter (not is_positive) as count_critics
    from in_scope
    where is_now
    group by alert
),

compared as (
    select
        *,
        (hits / size) / (hits_before / size_before) as lift,
        (hits + hits_before) / (size + size_before) as pooled,
        hits * ln(hits / size / pooled)
        + hits_before * ln(hits_before / size_before / pooled) as evidence,
        greatest(hits_of_critics / greatest(count_critics, 1), hits / count_reviews) as share
    from by_term
    join people using (alert)
    where hits >= 3
)

select
    alert,
    term,
    evidence,
    -- Now that the days are known, a term that goes with the causes needs less evidence.
    list_contains(causes, term) or evidence >= 5 as is_cause
from compared
join incidents using (alert)
left join praise using (alert, term)
where
    -- A word that praise uses as much, such as a hotel's new name, is no cause.
    compared.share >= 2 * coalesce(praise.share, 0)
    and (
        list_contains(causes, term) and lift >= 1.5
        or family = 'cause' and evidence >= 3 and lift >= 2 and hits_that_tell >= 0.4 * hits
        or family != 'cause' and evidence >= 5 and lift >= 2
    )
order by evidence desc, term
