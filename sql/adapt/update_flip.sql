-- One row for each selected word: the side of its triplet that (Δtf)idf points to.
select
    words.key,
    words.pos,
    if(words.delta_tf_idf > 0, words.positive, -words.negative) as polarity

from words
inner join selected using (key, pos)
