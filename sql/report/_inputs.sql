-- What the report reads, in terms of aspects.
create or replace temporary table days as
select
    date as day,
    item,
    count(*) as count_reviews,
    count(rating) as count_rated,
    coalesce(sum(rating), 0) as sum_ratings,
    coalesce(sum(rating * rating), 0) as sum_squares,
    count(*) filter (coalesce(label, sentiment) = 'pos') as count_pos,
    count(*) filter (coalesce(label, sentiment) = 'neg') as count_neg
from scores
group by all;

create or replace temporary table topic_mentions as
select
    review, item, date, aspect as topic, if(sentiment = 'neg', 'complaint', 'praise') as kind,
    target as phrase, start, "end", abs(score) as weight
from mentions
where sentiment in ('pos', 'neg');

create or replace temporary table topic_days as
select date as day, item, topic, kind, count(distinct review) as count_reviews
from topic_mentions
group by all;

create or replace temporary table topics as
select
    topic, kind, [topic] as phrases,
    (select avg(rating) from scores) - avg(rating) as stars_per_review
from topic_mentions
inner join (select review, rating from scores) using (review)
group by all
