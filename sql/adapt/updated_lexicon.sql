-- One row for each term of the adapted lexicon: the base's rows in their order,
-- updated and with their evidence, and then the updated words that had no row.
with

updated_words as (

    select words.*, updates.polarity
    from words
    left join updates using (key, pos)

),

lexicon as (

    select
        coalesce(base.term, updated_words.term) as term,
        pos,
        coalesce(updated_words.polarity, base.polarity) + 0.0 as polarity,
        coalesce(base.polarity, updated_words.base_polarity) as base_polarity,
        updated_words.tf_pos,
        updated_words.tf_neg,
        updated_words.df,
        updated_words.delta_tf_idf,
        if(
            updated_words.polarity != updated_words.base_polarity,
            $method,
            base.source
        ) as source,
        base.base_row

    from base
    full join updated_words using (key, pos)
    where base.term is not null or updated_words.polarity is not null

)

select * from lexicon
order by base_row nulls last, term, pos
