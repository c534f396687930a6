-- One row for each of the $most latest reviews that the shards keep ready of each of the $items.
select text, id, item, date, rating, language
from openings
where item in (select unnest($items::varchar[])) and coalesce(date <= (spans()).last, true)
qualify row_number() over (partition by item order by date desc, text) <= $most
order by date desc, text
