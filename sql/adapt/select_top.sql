-- One row for each of the top $percent of words by |(Δtf)idf| whose base
-- polarity disagrees with it. A polarity of 0 disagrees with either sign.
with

ranked as (

    select
        *,
        row_number() over (order by abs(delta_tf_idf) desc, key, pos) as place,
        count(*) over () as count_words

    from words

)

select key, pos from ranked
where place * 100 <= count_words * $percent
    and delta_tf_idf != 0
    and sign(delta_tf_idf) != sign(base_polarity)
