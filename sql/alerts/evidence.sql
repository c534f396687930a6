-- One row for each alert, with the words behind it and the places to quote.
-- A change for the worse is shown by complaints, and one for the better by praise.
with

spans as (

    select *, unnest(generate_series(since, period, ('1 ' || $period)::interval))::date as shown
    from news

),

said as (

    select
        news.alert,
        mentions.review,
        mentions.start,
        abs(mentions.score) as strength,
        if(
            news.aspect is null,
            [mentions.aspect],
            [
                words for words in string_split(lower(mentions.opinion), ', ')
                if not starts_with(words, news.aspect)
            ]
        ) as reasons

    from mentions
    inner join spans as news
        on date_trunc($period, mentions.date) = news.shown
        and mentions.sentiment = if(news.kind = 'better', 'pos', 'neg')
        and (news.item is null or news.item = mentions.item)
        and (news.aspect is null or news.aspect in (mentions.aspect, mentions.term))

),

-- Where nothing is mentioned, a review's opening has to do.
openings as (

    select news.alert, scores.review, 0 as start, -1 / (1 + abs(scores.score)) as strength
    from scores
    inner join spans as news
        on date_trunc($period, scores.date) = news.shown
        and scores.sentiment = if(news.kind = 'better', 'pos', 'neg')
        and (news.item is null or news.item = scores.item)
    where news.kind = 'better' or news.aspect is null

),

candidates as (

    select alert, review, arg_max(start, (strength, -start::bigint)) as start, max(strength) as strength
    from (select * exclude (reasons) from said union all by name from openings)
    -- A whole review that got worse is quoted only if it is itself negative.
    where alert in (select alert from news where aspect is not null)
        or (alert, review) in (select alert, review from openings)
    group by alert, review

),

places as (

    select alert, max_by({'review': review, 'start': start::bigint}, (strength, review), 5) as places
    from candidates
    group by alert

),

reasons as (

    select alert, min_by(reason, (-count_reviews, reason), 3) as reasons
    from (
        select alert, reason, count(distinct review) as count_reviews
        from (select alert, review, unnest(reasons) as reason from said)
        group by alert, reason
    )
    group by alert

)

select news.* exclude (alert, step, span, reach), coalesce(reasons.reasons, []) as reasons, places.places
from news
left join reasons using (alert)
left join places using (alert)
order by period desc, q_value, item nulls first, aspect nulls first
