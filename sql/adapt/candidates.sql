-- One row for each of the base's terms, and for each new term that has earned one.
-- The solver may give a row that `is_free` any strength from `lower` to `upper`,
-- but never another `sign`. `start` is its strength before the fit, and `support`
-- is the log ratio in favour of its sign. data/fit.toml explains the parameters.
with

judged as (

    select
        *,
        sign(log_ratio) as leaning,
        -- A word's company in the reviews of its own class, and in the others.
        leaning * if(leaning > 0, lean_pos, lean_neg)
        + $company_doubt / sqrt(if(leaning > 0, count_company_pos, count_company_neg))
            as company_at_home,
        leaning * if(leaning > 0, lean_neg, lean_pos)
        + $company_doubt / sqrt(if(leaning > 0, count_company_neg, count_company_pos))
            as company_abroad,
        coalesce(
            key is not null
            and count_texts >= $min_texts
            and stands_alone
            and not (is_name or is_grammar)
            and (is_reversed or leaning = sign(delta_tf_idf))
            and coalesce(company_at_home, 0) >= 0
            and (is_reversed or coalesce(company_abroad, 0) >= 0),
            false
        ) as is_credible

    from terms

),

decided as (

    select
        *,
        is_credible and base_polarity = 0 and case form
            when 'word' then z >= $min_z
                and abs(log_ratio) >= if(is_topic, $topic_ratio, $quality_ratio)
            when 'negated' then z >= $min_z * $negated_z_factor
                and abs(log_ratio) >= $negated_ratio
                and leaning != sign(word_polarity)
            when 'phrase' then z >= $min_z * $phrase_z_factor
                and abs(log_ratio) >= $phrase_ratio
                and leaning * (log_ratio - if(leaning > 0, highest_part, lowest_part))
                >= $phrase_gain
            else false
        end as is_new,
        is_credible
        and form = 'word'
        and leaning = -sign(base_polarity)
        and z >= $flip_z
        and abs(log_ratio) >= $flip_ratio as is_flipped,
        'pin' in (coalesce(source, ''), coalesce(word_source, '')) as is_fixed

    from judged

),

signed as (

    select
        *,
        not is_fixed
        and (is_new or coalesce(base_polarity != 0 and z >= $min_z * $base_z_factor, false))
            as is_free,
        if(is_free and (is_new or is_flipped), leaning, sign(base_polarity))::double as sign,
        case
            when form = 'negated' then abs(word_polarity) * -$negation_factor
            when is_free and is_flipped then 0
            else abs(base_polarity)
        end::double as start,
        sign * log_ratio * z ** 2 / (z ** 2 + $half_z ** 2) as support,
        if(is_topic and start = 0, $topic_reach, $reach) * abs(support) * $scale / 5 as reach

    from decided
    where base_row is not null or is_new and not is_fixed

)

select
    term,
    key,
    pos,
    form,
    base_row,
    base_polarity,
    source,
    tf_pos,
    tf_neg,
    df,
    delta_tf_idf,
    is_free and support != 0 as is_free,
    sign,
    start,
    support,
    greatest(start, least(start + reach, $scale)) as upper,
    least(upper, greatest(
        start * $floor,
        start - reach,
        -- The sample still holds the old uses of a word that has changed its meaning.
        if(is_reversed or is_flipped, support * $scale / 10, 0)
    )) as lower

from signed
order by base_row nulls last, key, pos
