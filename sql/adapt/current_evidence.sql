-- One row for each word, with the evidence that it is learned from. That is all its
-- reviews, unless the latest year plainly says the opposite of the years before.
with

reversed as (

    select latest.key, latest.pos
    from spans as latest
    inner join spans as earlier using (key, pos)
    where latest.span = 'latest'
        and earlier.span = 'earlier'
        and latest.log_ratio * earlier.log_ratio < 0
        and latest.z >= 3
        and abs(latest.log_ratio) >= 1
        and earlier.z >= 3

)

select
    words.*,
    spans.* exclude (key, pos, span),
    reversed.key is not null as is_reversed

from words
left join reversed using (key, pos)
inner join spans using (key, pos)
where spans.span = if(reversed.key is null, 'all', 'latest')
    and (words.df > 1 or words.base_row is not null)
