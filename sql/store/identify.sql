-- One row for each review, in order, with hashes that no library version can change.
-- `key` stands for the text, `content` for all but the id, and `id` for the whole row.
with

contents as (

    select
        nullif(source_id, '') as source_id,
        rating,
        label,
        date,
        key,
        md5_number_upper(concat(
            key, '|', round(rating * 100)::integer, '|', label, '|', date - date '1970-01-01'
        )) as content

    from reviews

)

select
    md5_number_upper(concat(content, '|', source_id)) as id,
    md5_number_upper('id|' || source_id) as id_hash,
    *

from contents
