-- One row for each name and each stored version of a review that it names, by id or by key.
with

stored as (

    select
        ledger.*,
        reviews.given_id,
        reviews.likeness,
        reviews.count_tokens,
        coalesce(ledger.id_hash, reviews.likeness) as identity

    from read_parquet($reviews, hive_partitioning = false) as reviews
    inner join read_parquet($ledger, hive_partitioning = false) as ledger
        on reviews.id = ledger.review

),

named as (

    select names.name, stored.source, stored.identity
    from names
    inner join stored on names.name = stored.given_id
    where stored.source = coalesce($source, stored.source)

    union

    select names.name, stored.source, stored.identity
    from names
    inner join stored on try_cast(names.name as ubigint) = stored.review

)

select named.name, stored.*
from named
inner join stored on named.identity = stored.identity and named.source = stored.source
