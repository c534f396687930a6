-- One row for each review of a language that its gate looks at. All are chosen by hash, as many
-- of each label.
--   is_held_out     among the first held-out reviews of the store
--   is_trusted      among the first of those that the published lexicon's gate had passed
--   is_spot_check   among the first reviews that a dump has added since
with

labelled as not materialized (

    select
        review,
        dump,
        label,
        key,
        since > $checked_run as is_new

    from read_parquet($ledger, hive_partitioning = false)
    where status = 'live' and language = $language and label is not null

),

held_out as (

    select
        review,
        row_number() over (partition by label order by key, review) <= $per_class as is_held_out,
        not is_new
        and row_number() over (partition by label, is_new order by key, review) <= $per_class
            as is_trusted

    from labelled
    where key % $held_out_one_in = 0
    qualify is_held_out or is_trusted

),

spot_checks as (

    select unnest(arg_min(review, key, $per_dump)) as review
    from labelled
    where is_new
    group by dump, label

)

select
    labelled.review,
    labelled.dump,
    labelled.label,
    coalesce(held_out.is_held_out, false) as is_held_out,
    coalesce(held_out.is_trusted, false) as is_trusted,
    spot_checks.review is not null as is_spot_check

from labelled
left join held_out on labelled.review = held_out.review
left join spot_checks on labelled.review = spot_checks.review
where held_out.review is not null or spot_checks.review is not null
