-- One row for each text, in order: a hash that no library version can change.
select md5_number_upper(coalesce(text, '')) as text_hash
from texts
