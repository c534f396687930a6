-- One row for each review to add to the sample: the latest uses of the words that
-- may be learned, but are too rare for the sample to hold $per_word uses of each.
-- Should that make more than $limit reviews, the words take turns.
with

rare_words as (

    select key, pos, z
    from words
    where z >= $min_z
        and count_texts >= $min_texts
        and not (is_name or is_grammar)
        and df * $sampled_share < 2 * $per_word

),

uses as (

    select key, pos, rare_words.z, counts.quarter, unnest(counts.witnesses) as review
    from counts
    inner join rare_words using (key, pos)
    where not counts.is_held_out

),

turns as (

    select
        review,
        z,
        row_number() over (
            partition by key, pos order by quarter desc nulls first, review
        ) as turn

    from uses
    qualify turn <= $per_word

)

select review as key
from turns
where review not in (select key from sampled)
group by review
order by min(turn), max(z) desc, review
limit $limit
