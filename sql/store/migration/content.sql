-- One row for each row, in order: the hash by which formats 1 and 2 knew its text, rating and date.
select md5_number_upper(concat(
    text_hash, '|', round(rating * 100)::integer, '|', label, '|', date - date '1970-01-01'
)) as content

from rows
