-- One row for each selected word. A polar word becomes objective. An objective
-- word takes the side of its triplet that (Δtf)idf points to, or one $step where
-- that side is empty.
select
    words.key,
    words.pos,
    case
        when words.base_polarity != 0 then 0
        when words.delta_tf_idf > 0 then coalesce(nullif(words.positive, 0), $step)
        else -coalesce(nullif(words.negative, 0), $step)
    end as polarity

from words
inner join selected using (key, pos)
