-- One row for each of the $count reviews from $since on whose text is furthest
-- above its rating, and furthest below.
select
    item,
    date,
    rating,
    stars,
    [{'review': review, 'start': 0::bigint}] as places

from scores
where coalesce(date >= $since, true)
    and ((rating >= 3.5 and sentiment = 'neg') or (rating < 2.5 and sentiment = 'pos'))
    and abs(stars - rating) >= 1.5
-- A few words are easily misread, so longer texts come first.
qualify row_number() over (
    partition by sentiment order by abs(stars - rating) + least(matches, 15) / 15 desc, review
) <= $count
order by sentiment, abs(stars - rating) desc
