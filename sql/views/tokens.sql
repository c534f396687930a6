-- One row for each token of the reviews that count. A shard keeps a list of word numbers for each
-- review, and one row that lists its words.
with

numbered as (

    select
        review,
        hash(parse_filename(filename)) as shard,
        unnest(flatten(list_transform(
            sentence_lengths, lambda length, number: repeat([number - 1], length)
        )))::integer as sentence,
        unnest(range(len(words)))::integer as position,
        unnest(words) as word

    from read_parquet(lexadapt_files('$.shards[*].tokens'), filename = true, hive_partitioning = false)

),

words as (

    select
        hash(parse_filename(filename)) as shard,
        unnest(range(len(form)))::integer as word,
        unnest(form) as form,
        unnest(spelling) as spelling,
        unnest(lemma) as lemma,
        unnest(tag) as tag,
        unnest(mood) as mood

    from read_parquet(lexadapt_files('$.shards[*].words'), filename = true, hive_partitioning = false)

)

select review, sentence, position, form, coalesce(lemma, spelling, form) as lemma, tag, mood
from numbered
inner join words using (shard, word)
