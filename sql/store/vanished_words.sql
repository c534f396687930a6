-- One row for each word of the erased reviews that no counted review has.
with

erased_words as (

    select distinct unnest([lower(form), lower(lemma)]) as word
    from read_parquet($tokens, hive_partitioning = false)
    where review in (from erased) and list_contains($counted_tags, tag)

)

select word
from erased_words
where word not in (select term from read_parquet($counts, hive_partitioning = false))
