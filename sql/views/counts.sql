-- One row for each lemma and word class: its uses (tf) and its reviews (df), by their label.
with

uses as (

    select
        review,
        lower(lemma) as term,
        case tag
            when 'ADJ' then 'adj'
            when 'ADV' then 'adv'
            when 'NOUN' then 'noun'
            when 'PROPN' then 'noun'
            when 'VERB' then 'verb'
            when 'AUX' then 'verb'
            else 'any'
        end as pos,
        count(*) as count_uses

    from tokens
    group by review, term, pos

)

select
    reviews.language,
    uses.term,
    uses.pos,
    sum(uses.count_uses * (reviews.label = 'pos')::integer)::bigint as tf_pos,
    sum(uses.count_uses * (reviews.label = 'neg')::integer)::bigint as tf_neg,
    count(*) filter (reviews.label = 'pos') as df_pos,
    count(*) filter (reviews.label = 'neg') as df_neg,
    count(*) as df

from uses
inner join reviews on uses.review = reviews.review
where reviews.label is not null
group by reviews.language, uses.term, uses.pos
-- Plain punctuation, links, phone numbers and order numbers are not words.
having not regexp_matches(uses.term, '^[-.,;:/()''"]$|://|\d{5}|.{41}')
