-- One row for each of the first $most alerts that are not muted: those still going on, bad news
-- before good and by their reviews a day, and then the latest.
-- One `is_current` until $days days after its end.
select
    *,
    coalesce(is_ongoing or (spans()).last - until < $days, false) as is_current,
    count(*) over () as count_alerts

from alerts
where not is_muted
order by
    is_ongoing desc,
    is_ongoing and kind = 'better',
    if(is_ongoing, count_complaints / (until - since + 1), 0) desc,
    until desc,
    count_complaints desc,
    alert
limit $most
