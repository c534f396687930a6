-- One row for each polar word with a (Δtf)idf from $low to $high.
select key, pos from words
where delta_tf_idf between $low and $high and base_polarity != 0
