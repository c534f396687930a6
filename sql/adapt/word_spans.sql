-- Up to three rows for each word: its reviews, weighed by their age, in the latest
-- year, in the earlier ones, and in all. The columns are significance.sql's input.
with

spans as (

    select
        counts.key,
        counts.pos,
        case
            when grouping(quarters.is_latest) = 1 then 'all'
            when quarters.is_latest then 'latest'
            else 'earlier'
        end as span,
        sum(counts.df_pos * quarters.weight) as positive,
        sum((counts.df_pos + counts.df_neg) * quarters.weight) as weight,
        sum((counts.df_pos + counts.df_neg) * quarters.weight ** 2) as squares

    from counts
    inner join quarters on counts.quarter is not distinct from quarters.quarter
    where not counts.is_held_out
    group by counts.key, counts.pos, rollup (quarters.is_latest)
    having sum(counts.df_pos + counts.df_neg) > 0

)

-- One class often has the longer reviews, so a word is compared with all words.
select
    *,
    sum(positive) over (partition by span)
    / sum(weight) over (partition by span) as expected

from spans
