-- One row for each row of `words`, with its (Δtf)idf: Eq. 3 and 4 of Demiroz et
-- al. 2012. The paper's classes are equal in size, so the counts of the larger
-- class are first scaled down to the size of the smaller.
with

balanced as (

    select
        *,
        least($count_pos, $count_neg) / $count_pos as weight_pos,
        least($count_pos, $count_neg) / $count_neg as weight_neg,
        (df_pos / $count_pos + df_neg / $count_neg) / 2 as share_of_reviews

    from words

),

measured as (

    select
        * exclude (weight_pos, weight_neg, share_of_reviews),
        df_pos + df_neg as df,
        (ln(tf_pos * weight_pos + 1) - ln(tf_neg * weight_neg + 1))
        * -ln(least(share_of_reviews, 1)) as delta_tf_idf

    from balanced
    where df_pos + df_neg > 0

)

select * from measured
