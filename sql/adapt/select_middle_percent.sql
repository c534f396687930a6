-- One row for each polar word among the $percent of words whose (Δtf)idf is
-- nearest to 0.
with

ranked as (

    select
        *,
        row_number() over (order by abs(delta_tf_idf), key, pos) as place,
        count(*) over () as count_words

    from words

)

select key, pos from ranked
where place * 100 <= count_words * $percent and base_polarity != 0
