-- One row for each selected word, moved one $step the way that (Δtf)idf points.
select
    words.key,
    words.pos,
    words.base_polarity + sign(words.delta_tf_idf) * $step as polarity

from words
inner join selected using (key, pos)
