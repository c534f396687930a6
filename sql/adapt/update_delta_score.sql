-- One row for each selected word: its (Δtf)idf, scaled so that the largest
-- magnitude among all words is $scale.
with

largest as (

    select max(abs(delta_tf_idf)) as magnitude from words

)

select
    words.key,
    words.pos,
    words.delta_tf_idf / largest.magnitude * $scale as polarity

from words
inner join selected using (key, pos)
cross join largest
