-- One row for each name and each stored version of a review that it names, by id or by key.
with

stored as (

    select
        reviews.* exclude (text),
        ledger.dump,
        ledger.has_true_id,
        if(ledger.has_true_id, reviews.id_hash, reviews.content) as identity

    from read_parquet($reviews, hive_partitioning = false) as reviews
    inner join read_parquet($ledger, hive_partitioning = false) as ledger
        on reviews.id = ledger.review

),

named as (

    select names.name, stored.identity
    from names
    inner join stored on names.name = stored.source_id

    union

    select names.name, stored.identity
    from names
    inner join stored on names.name = stored.id::varchar

)

select named.name, stored.*
from named
inner join stored on named.identity = stored.identity
