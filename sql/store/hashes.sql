-- One row for each row, in order, with hashes that no library version can change.
select
    md5_number_upper(coalesce(text, '')) as text_hash,
    if(plain != text, md5_number_upper(plain), text_hash) as wording,
    md5_number_upper(lower(trim(coalesce(start, '')))) as start,
    md5_number_upper('id|' || id) as given_id_hash,
    md5_number_upper('item|' || lower(item)) as item_hash

from cells
