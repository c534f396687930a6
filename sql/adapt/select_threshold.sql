-- One row for each word with a (Δtf)idf below $low or above $high whose base
-- polarity disagrees with it. A polarity of 0 disagrees with either sign.
select key, pos from words
where delta_tf_idf not between $low and $high
    and sign(delta_tf_idf) != sign(base_polarity)
