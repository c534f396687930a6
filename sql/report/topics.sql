-- One row for each of the $count aspects most praised and most complained about
-- from $since on. A count is weighed by its side's share of the mentions, or
-- the commonest nouns would head both lists.
with

recent as not materialized (

    select * from mentions
    where sentiment in ('pos', 'neg') and coalesce(date >= $since, true)

),

sides as (

    select
        aspect,
        sentiment,
        count(*) as count_mentions,
        count(*) / sum(count(*)) over (partition by aspect) as share

    from recent
    group by aspect, sentiment

),

topics as (

    select * from sides
    qualify row_number() over (
        partition by sentiment order by count_mentions * share desc, aspect
    ) <= $count

),

opinions as (

    select
        aspect,
        sentiment,
        words,
        count(*) as count_uses,
        arg_max({'review': review, 'start': start::bigint}, (abs(score), review, start)) as place

    from (
        select *, unnest(string_split(lower(opinion), ', ')) as words
        from recent
        semi join topics using (aspect, sentiment)
        -- Some thousands of reviews show the usual words as well as all of them.
        where review % (1 + $count_reviews // 20000) = 0
    )
    group by aspect, sentiment, words

),

usual as (

    select
        aspect,
        sentiment,
        min_by(words, (-count_uses, words), 4) filter (not starts_with(words, aspect)) as opinions,
        min_by(place, (-count_uses, words), 1) as places

    from opinions
    group by aspect, sentiment

)

select * replace (coalesce(opinions, []) as opinions) from topics
left join usual using (aspect, sentiment)
order by count_mentions desc, aspect
