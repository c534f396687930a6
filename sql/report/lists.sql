-- One row for each review in each list of the report, in order. A list is known by its `list`,
-- `item`, `subject` and `kind`. `piece` is the text about the place that shows the claim.
-- `items`, `shown_alerts` and `shown` (topics, of all items where `item` is null) say the `most`
-- that each gets.
with

pool as materialized (

    select
        review,
        item,
        date,
        rating,
        stars,
        sentiment,
        coalesce(sign(round(rating) - 3), side(label), side(sentiment), 0) as side,
        -- The shortest of long reviews are stubs, such as a title alone.
        count_tokens >= greatest(6, quantile_disc(count_tokens, 0.1) over ()) as is_telling,
        count_tokens <= greatest(40, quantile_disc(count_tokens, 0.3) over ()) as is_short

    from scores
    where coalesce(date <= (spans()).last, true)

),

-- A review's weightiest mention of each topic and kind, if some list could show it.
said as (

    select review, topic, kind, lower(phrase) as phrase, start, "end", weight
    from topic_mentions
    left join items using (item)
    where topic in (select topic from shown)
        and kind in (select kind from shown)
        and (is_recent(date) or (items.most is not null and coalesce(date >= since, since is null)))
    qualify row_number() over (partition by review, topic, kind order by weight desc, start) = 1

),

-- A review shows a claim best if its rating agrees, it does not also say the opposite, it is
-- chiefly about that, and it says it in the words of the topic's name, or words that others use.
evidence as materialized (

    select
        review,
        topic,
        kind,
        item,
        date,
        start,
        "end",
        case kind when 'complaint' then -1 when 'praise' then 1 else 0 end as wanted,
        4 * wanted * side
        + coalesce(wanted * (rating - 3) / 4, 0)
        + 2 * coalesce(wanted * side(sentiment) > 0, false)::integer
        - 4 * (count(*) filter (wanted != 0) over (partition by review, topic) > 1)::integer
        + 2 * is_telling::integer
        + is_short::integer
        + 2 * list_avg([
            contains(phrase, left(word, 4))::integer for word in string_split(topic, ' ')
        ])
        + least(log10(count(*) over (partition by topic, kind, phrase)), 0.7)
        + contains(phrase, ' ')::integer
        + (weight = max(weight) over (partition by review))::integer as merit

    from said
    inner join pool using (review)

),

candidates as (

    select
        'topic' as list, topic as subject, kind, review, start, "end", merit, date, most
    from evidence
    inner join (from shown where item is null) using (topic, kind)
    where is_recent(date)

    union all by name
    select
        'topic' as list, item, topic as subject, kind, review, start, "end", merit, date, shown.most
    from evidence
    inner join shown using (item, topic, kind)
    inner join items using (item)
    where since is null or date >= since

    union all by name
    select
        'latest' as list,
        item,
        review,
        is_telling::integer + 2 * coalesce(side = direction and date >= since, false)::integer as merit,
        date,
        most
    from pool
    inner join items using (item)

    union all by name
    select
        case side when -1 then 'unhappy' when 1 then 'happy' else 'unsided' end as list,
        review,
        is_telling::integer + (side is not distinct from side(sentiment))::integer as merit,
        date,
        $most as most
    from pool
    where $verdict_from::date is null or date >= $verdict_from::date

    -- With no date to sort by, these come in the order of their keys, which is a random one.
    union all by name
    select
        'step' as list,
        chart_step(date)::varchar as subject,
        review,
        is_telling::integer as merit,
        $most // 5 as most
    from pool
    where subject is not null

    union all by name
    select 'at odds' as list, review, abs(stars - rating) as merit, date, $most // 2 as most
    from pool
    where is_recent(date) and is_telling and side = -side(sentiment) and abs(stars - rating) >= 2

    union all by name
    select 'alert' as list, alert as subject, review, start, "end", -place::bigint as merit, most
    from alert_reviews
    semi join pool using (review)
    inner join shown_alerts using (alert)

),

chosen as materialized (

    select
        *,
        row_number() over (
            partition by list, item, subject, kind order by merit desc, date desc, review
        ) as place

    from candidates
    qualify place <= most

)

select
    chosen.list,
    chosen.item as of_item,
    chosen.subject,
    chosen.kind,
    substr(scores.text, greatest(chosen.start::bigint - $reach, 0) + 1, $piece_length) as piece,
    scores.id,
    scores.item,
    scores.date,
    scores.rating,
    scores.language,
    least(coalesce(chosen.start, 0), $reach)::bigint as start,
    coalesce(chosen."end"::bigint - chosen.start, 0) as length,
    coalesce(chosen.start, 0) <= $reach as is_opening

from chosen
inner join scores on chosen.review = scores.review
where scores.text != ''
order by chosen.place
