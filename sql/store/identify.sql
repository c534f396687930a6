-- One row for each review, in order, with hashes that no library version can change.
--   key          the text
--   content      the text, rating and date
--   id_hash      the dump's own id
--   item_hash    the item, or 0
--   with_id      the whole row
--   without_id   the whole row but its id
with

contents as (

    select
        nullif(given_id, '') as given_id,
        key,
        md5_number_upper(concat(
            key, '|', round(rating * 100)::integer, '|', label, '|', date - date '1970-01-01'
        )) as content,
        coalesce(md5_number_upper('item|' || item), 0) as item_hash,
        xor(item_hash, coalesce(md5_number_upper('kept|' || kept), 0)) as details

    from reviews

)

select
    given_id,
    key,
    content,
    md5_number_upper('id|' || given_id) as id_hash,
    item_hash,
    xor(md5_number_upper(content || '|' || given_id), details) as with_id,
    xor(md5_number_upper(content || '|'), details) as without_id

from contents
