-- One row for each token of the reviews that count. A shard is one row of lists. `words` has a
-- number for each token, which is a place in `form`, `spelling`, `lemma`, `tag` and `mood`.
with

by_review as (

    select
        * exclude (review, first_word, sentence_lengths),
        unnest(review) as review,
        unnest(first_word) as first_word,
        unnest(sentence_lengths) as sentence_lengths

    -- Or else a join would take the tokens for its smaller side, and hold them all.
    from read_parquet(
        lexadapt_files('$.shards[*].tokens'),
        explicit_cardinality = 1_000_000_000,
        hive_partitioning = false
    )

),

numbered as (

    select
        *,
        unnest(flatten(list_transform(
            sentence_lengths, lambda length, number: repeat([number - 1], length)
        )))::integer as sentence,
        unnest(range(list_sum(sentence_lengths)::bigint))::integer as position

    from by_review

)

-- But for these unnests, DuckDB would look the words up after a join, with the lists on every row.
select
    review,
    sentence,
    position,
    unnest([form[word]]) as form,
    unnest([coalesce(lemma[word], spelling[word], form[word])]) as lemma,
    unnest([tag[word]]) as tag,
    unnest([mood[word]]) as mood

from (select *, words[first_word + position + 1] + 1 as word from numbered)
