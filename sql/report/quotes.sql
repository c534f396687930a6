-- One row for each of the `places`: the sentence that the code point `start` lies
-- in, cut short if it is long, or the review's opening where `start` is 0.
with

wanted as (

    select distinct review, start from places

),

parts as (

    select
        wanted.review,
        wanted.start,
        scores.id,
        regexp_extract(right(left(scores.text, wanted.start), 121), '[^.!?\n]*$') as head,
        regexp_extract(
            substr(scores.text, wanted.start + 1, 201),
            if(wanted.start = 0, '(?s).*', '^[^.!?\n]*[.!?]?')
        ) as tail

    from scores
    inner join wanted using (review)

)

select
    review,
    start,
    id,
    trim(regexp_replace(
        if(length(head) > 120, '…' || regexp_replace(head, '^\S{0,20}\s', ''), head)
        || if(length(tail) > 200, regexp_replace(tail, '\s\S{0,20}$', '') || '…', tail),
        '\s+', ' ', 'g'
    )) as quote

from parts
