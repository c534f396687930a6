-- One row for each term that a fit may give a polarity: the base's terms, then
-- the words and the phrases of the reviews that it lacks.
-- `negated_polarity` is that of the base's NOT row for the term, if it has one.
with

base_terms as (

    select
        regexp_replace(term, '^NOT ', '') as words,
        pos,
        "overlaps",
        arg_min(polarity, position) filter (term not like 'NOT %') as polarity,
        arg_min(polarity, position) filter (term like 'NOT %') as negated_polarity,
        arg_min(source, position) as source,
        min(key) as key,
        min(position) as position

    from base
    group by words, pos, "overlaps"

),

listed as (

    select coalesce(key, words) as key, pos from base_terms

),

new_words as (

    select term, pos, base_polarity, false as "overlaps"
    from words
    anti join listed using (key, pos)
    where df >= 2 and key not in (select key from listed where pos = 'any')

),

new_phrases as (

    select term, 'any' as pos, 0 as base_polarity, true as "overlaps"
    from phrases
    where term not in (select words from base_terms)

),

candidates as (

    select
        words as term,
        pos,
        "overlaps",
        coalesce(polarity, 0) as base_polarity,
        negated_polarity,
        polarity is not null as is_in_base,
        source,
        position

    from base_terms
    union all by name
    select *, false as is_in_base from new_words
    union all by name
    select *, false as is_in_base from new_phrases

)

select * exclude (position) from candidates
order by position nulls last, term, pos
