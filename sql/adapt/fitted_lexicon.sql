-- One row for each term that the fit kept, with its evidence, in the order of the
-- candidates. `fitted` has two rows for each candidate: as it is, and negated.
with

joined as (

    select
        if(fitted.is_negated, 'NOT ', '') || candidates.term as term,
        candidates.pos,
        fitted.polarity + 0.0 as polarity,
        fitted.base_polarity + 0.0 as base_polarity,
        coalesce(evidence.tf_pos, 0) as tf_pos,
        coalesce(evidence.tf_neg, 0) as tf_neg,
        coalesce(evidence.df, 0) as df,
        coalesce(evidence.delta_tf_idf, 0) as delta_tf_idf,
        if(fitted.is_learned, 'fit', coalesce(candidates.source, 'fit')) as source,
        candidates."overlaps",
        candidates.candidate,
        fitted.is_negated

    from fitted
    inner join candidates using (candidate)
    left join evidence using (key)
    where fitted.polarity is not null

)

select * exclude (candidate, is_negated) from joined
order by candidate, is_negated
