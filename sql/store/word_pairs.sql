-- One row for each of `words` that the tokens use, and each of them that comes next, if any.
with

spellings as (

    select review, position, unnest([form, lemma]) as spelling
    from read_parquet($tokens, hive_partitioning = false)
    where $of_all or review in (from reviews)

),

uses as (

    select distinct spellings.review, spellings.position, words.word
    from spellings
    inner join words on strip_accents(lower(spellings.spelling)) = strip_accents(words.word)

)

select distinct uses.word, following.word as next_word
from uses
left join uses as following
    on uses.review = following.review and uses.position + 1 = following.position
