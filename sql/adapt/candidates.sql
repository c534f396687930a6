-- One row for each of the base's terms, and for each new term that has earned one.
-- The solver may give a row that `is_free` any strength from `lower` to `upper`,
-- but never another `sign`. `start` is its strength before the fit, and `support`
-- is the log ratio in favour of its sign. data/fit.toml explains the parameters.
with

judged as (

    select
        *,
        sign(log_ratio) as leaning,
        leaning * tone as agreement,
        leaning * if(leaning > 0, lean_pos, lean_neg)
        + $company_doubt / sqrt(if(leaning > 0, count_company_pos, count_company_neg))
            as context_in_own_class,
        leaning * if(leaning > 0, lean_neg, lean_pos)
        + $company_doubt / sqrt(if(leaning > 0, count_company_neg, count_company_pos))
            as context_in_other_class,
        coalesce(context_in_own_class, 0) >= 0
        and (is_reversed or coalesce(context_in_other_class, 0) >= 0) as context_agrees,
        leaning * (log_ratio - if(leaning > 0, highest_part, lowest_part)) as gain,
        coalesce(
            key is not null
            and count_texts >= $min_texts
            and not (is_barred or is_grammar)
            and (is_reversed or leaning = sign(delta_tf_idf))
            and (is_content or context_agrees),
            false
        ) as is_credible

    from terms

),

decided as (

    select
        *,
        coalesce(word_polarity != 0 and word_kind = 'opinion' or z >= $opinion_z and stands_alone and case form
            when 'word' then agreement >= $min_tone and abs(log_ratio) >= $opinion_ratio
                or tone is null and context_agrees
                and z >= $untoned_z and abs(log_ratio) >= $untoned_ratio
            -- "Does not load" and "charged twice" are plain faults.
            when 'negated' then agreement >= $min_tone or is_needed and leaning < 0
            when 'phrase' then not is_made_of_others and agreement >= $phrase_tone
                and abs(log_ratio) >= $opinion_ratio and (has_two_tones or gain >= $opinion_gain)
        end, false) as is_opinion,
        is_credible and base_polarity = 0 and (is_opinion and word_polarity = 0 or case form
            when 'word' then z >= $min_z and abs(log_ratio) >= $word_ratio
            when 'negated' then z >= $min_z * $negated_z_factor
                and abs(log_ratio) >= $negated_ratio
                and leaning != sign(word_polarity)
            when 'phrase' then z >= $min_z * $phrase_z_factor
                and abs(log_ratio) >= $phrase_ratio
                and gain >= $phrase_gain
            else false
        end) as is_new,
        is_credible
        and context_agrees
        and stands_alone
        and form = 'word'
        and leaning = -sign(base_polarity)
        and z >= $flip_z
        and abs(log_ratio) >= $flip_ratio as is_flipped,
        'pin' in (coalesce(source, ''), coalesce(word_source, '')) as is_fixed

    from judged

),

signed as (

    select
        * exclude (kind),
        not is_fixed
        and (is_new or coalesce(base_polarity != 0 and z >= $min_z * $base_z_factor, false))
            as is_free,
        if(base_polarity != 0 or not is_free, kind, if(is_opinion, 'opinion', 'cue')) as kind,
        if(is_free and (is_new or is_flipped), leaning, sign(base_polarity))::double as sign,
        case
            when form = 'negated' then abs(word_polarity) * -$negation_factor
            when is_free and is_flipped then 0
            else abs(base_polarity)
        end::double as start,
        sign * log_ratio * z ** 2 / (z ** 2 + $half_z ** 2)
        * if(is_new and form = 'phrase' and not is_opinion, $phrase_share, 1) as support,
        least($reach * abs(support), 5 * count_texts / (count_texts + $few_texts))
        * $scale / 5 as reach,
        case
            when base_polarity != 0 then if(kind = 'cue', $max_cue, 5)
            when not is_opinion then $max_cue * count_texts / (count_texts + $few_cue_texts)
            when tone is null and form = 'word' then $max_untoned
            else $max_opinion
        end as most,
        -- Opinions come first, and then the cues that tell most.
        is_new and row_number() over (
            partition by is_new
            order by is_opinion desc, round(abs(support) * sqrt(count_texts), 6) desc, key, pos
        ) > $max_new_terms as is_surplus

    from decided
    where base_row is not null or is_new and not is_fixed

)

select
    term,
    key,
    pos,
    kind,
    form,
    base_row,
    base_polarity,
    source,
    tf_pos,
    tf_neg,
    df,
    delta_tf_idf,
    is_free and support != 0 and not is_surplus as is_free,
    sign,
    start,
    support,
    greatest(start, least(start + reach, most * $scale / 5)) as upper,
    least(upper, greatest(
        start * $floor,
        start - reach,
        if(is_new and is_opinion, $min_opinion * $scale / 5, 0),
        -- The sample still holds the old uses of a word that has changed its meaning.
        if(is_reversed or is_flipped, support * $scale / 10, 0)
    )) as lower

from signed
where base_row is not null or not is_surplus
order by base_row nulls last, key, pos
