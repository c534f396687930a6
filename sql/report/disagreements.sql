-- One row for each of the $count reviews since $earlier_from whose text is furthest
-- above its rating, and furthest below.
select
    item,
    date,
    rating,
    stars,
    [{'review': review, 'start': 0::bigint}] as places

from scores
where coalesce(date >= $earlier_from, true)
    and ((rating >= 3.5 and sentiment = 'neg') or (rating < 2.5 and sentiment = 'pos'))
    and abs(stars - rating) >= 1.5
qualify row_number() over (partition by sentiment order by abs(stars - rating) desc, review) <= $count
order by sentiment, abs(stars - rating) desc
