-- One row for each term that a fitted lexicon could hold, with its evidence: the
-- base's rows, the words that it lacks, negated words and phrases of two words.
-- A word's frequencies are exact. Those of the other terms come from the sample.
with

counted_words as (

    select
        'word' as form,
        words.* exclude (log_ratio, z),
        if(words.is_varied, words.df, coalesce(sampled.count_texts, 0)) as count_texts,
        sampled.lean_pos,
        sampled.lean_neg,
        sampled.count_company_pos,
        sampled.count_company_neg,
        -- The sample mixes a word's old uses with its new ones.
        if(words.is_reversed, 1, sampled.item_odds) as item_odds,
        -- A word that mostly shifts others, or is mostly negated, says little alone.
        coalesce(sampled.share_of_uses, (uses.key is null)::int) >= 0.5 as stands_alone

    from words
    left join (select distinct key, pos from sampled) as uses using (key, pos)
    left join sampled
        on words.key = sampled.key and words.pos = sampled.pos and sampled.form = 'word'

),

sampled_terms as (

    select
        sampled.* exclude (key, pos, base_row, next_key, next_pos),
        case sampled.form
            when 'negated' then 'NOT ' || first.term
            when 'phrase' then first.term || ' ' || second.term
        end as term,
        case sampled.form
            when 'negated' then 'NOT ' || first.key
            when 'phrase' then first.key || ' ' || second.key
        end as key,
        if(sampled.form = 'phrase', 'any', first.pos) as pos,
        if(sampled.form = 'row', sampled.base_row, null) as base_row,
        if(sampled.form = 'negated', sampled.base_row, null) as word_row,
        -- The sample mixes a reversed word's old uses with its new ones.
        coalesce(first.is_barred or first.is_reversed, true)
        or coalesce(second.is_barred or second.is_reversed, sampled.form = 'phrase') as is_barred,
        sampled.form = 'negated' and first.is_grammar as is_grammar,
        true as is_content,
        true as stands_alone,
        -- Only a phrase of unrated words may take their place, as an opinion does.
        coalesce(first.base_row, second.base_row) is not null
        or first.is_grammar
        or coalesce(second.is_grammar, false) as is_made_of_others,
        case sampled.form
            when 'negated' then -first.tone
            when 'phrase' then coalesce(first.tone, 0) + coalesce(second.tone, 0)
        end as tone,
        first.tone * second.tone > 0 as has_two_tones,
        first.is_needed,
        least(first.log_ratio, second.log_ratio) as lowest_part,
        greatest(first.log_ratio, second.log_ratio) as highest_part,
        -- Most negated words lean negative, so that alone says nothing of one of them.
        if(
            sampled.form = 'negated'
            and not first.is_needed
            and sampled.positive < sampled.usual_share * sampled.weight,
            least(sampled.negated_share, sampled.usual_share),
            sampled.usual_share
        ) as expected

    from sampled
    left join words as first on sampled.key = first.key and sampled.pos = first.pos
    left join words as second
        on sampled.form = 'phrase'
        and sampled.next_key = second.key
        and sampled.next_pos = second.pos
    where sampled.form in ('negated', 'phrase') or (
        sampled.form = 'row'
        and sampled.base_row not in (select base_row from words where base_row is not null)
    )

),

evidence as (

    select * from (from counted_words union all by name from sampled_terms)
    anti join (select key, pos from base where contains(key, ' ')) using (key, pos)
    -- The words of a phrase may have been counted under several word classes.
    qualify row_number() over (
        partition by key, pos, base_row order by df desc, df_pos, tf_pos, tf_neg, term
    ) = 1

),

joined as (

    select
        evidence.* exclude (term, key, pos, base_row, expected),
        base.base_row,
        coalesce(base.term, evidence.term) as term,
        coalesce(base.key, evidence.key) as key,
        coalesce(base.pos, evidence.pos) as pos,
        coalesce(base.polarity, 0) as base_polarity,
        base.source,
        base.kind,
        coalesce(word.polarity, 0) as word_polarity,
        word.source as word_source,
        word.kind as word_kind,
        -- What the term's items would explain is not to its credit.
        evidence.expected / (1 - evidence.expected) * if(
            (evidence.item_odds > 1) = (evidence.positive > evidence.expected * evidence.weight),
            evidence.item_odds,
            1
        ) as odds

    from base
    full join evidence using (base_row)
    left join base as word on evidence.word_row = word.base_row

)

select * exclude (odds), odds / (1 + odds) as expected from joined
