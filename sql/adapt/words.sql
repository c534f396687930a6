-- One row for each word and part of speech in the reviews, with its counts and
-- the polarity that the base lexicon gives it.
-- As in the scorer, a token is its own spelling where the base lists that, and
-- otherwise its lemma. A key is a word without its accents.
with

entries as (

    select key, pos, polarity, negative, positive
    from base
    where key is not null
    qualify row_number() over (partition by key, pos order by position) = 1

),

forms as (

    select
        counts.*,
        exists (
            select 1 from entries
            where entries.key = counts.term_key
                and entries.pos in (counts.pos, 'any')
        ) as is_listed

    from counts
    where counts.level = 'form'

),

forms_by_lemma as (

    select
        if(is_listed, term_key, lemma_key) as key,
        pos,
        lemma_key,
        min(if(is_listed, term, lemma)) as term,
        sum(tf_pos) as tf_pos,
        sum(tf_neg) as tf_neg,
        sum(df_pos) as df_pos,
        sum(df_neg) as df_neg

    from forms
    group by key, pos, lemma_key

),

lemmas as (

    select lemma_key, pos, sum(df_pos) as df_pos, sum(df_neg) as df_neg
    from counts
    where level = 'lemma'
    group by lemma_key, pos

),

words as (

    select
        forms_by_lemma.key,
        forms_by_lemma.pos,
        max(forms_by_lemma.term) as term,
        sum(forms_by_lemma.tf_pos)::bigint as tf_pos,
        sum(forms_by_lemma.tf_neg)::bigint as tf_neg,
        -- A review that holds two forms of a word counts once.
        sum(least(forms_by_lemma.df_pos, lemmas.df_pos))::bigint as df_pos,
        sum(least(forms_by_lemma.df_neg, lemmas.df_neg))::bigint as df_neg

    from forms_by_lemma
    inner join lemmas using (lemma_key, pos)
    group by forms_by_lemma.key, forms_by_lemma.pos

),

joined as (

    select
        words.*,
        coalesce(entries.polarity, 0) as base_polarity,
        coalesce(entries.negative, 0) as negative,
        coalesce(entries.positive, 0) as positive

    from words
    left join entries
        on words.key = entries.key
        and (
            entries.pos in (words.pos, 'any')
            or (entries.pos = 'adj' and $adjective_fallback)
        )
    qualify row_number() over (
        partition by words.key, words.pos
        order by entries.pos = words.pos desc, entries.pos = 'any' desc
    ) = 1

)

select * from joined
