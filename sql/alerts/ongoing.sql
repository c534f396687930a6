-- One row for each alert that goes on. `later` counts the latest reviews by item and day.
select alert
from alerts
left join later on later.day > alerts.until and coalesce(later.item = alerts.item, alerts.item is null)
group by alert, kind, since, until, before, after
having
    until >= $today - 1
    -- A large store sees a slow rise only when it is tested in full.
    or until >= $settled - 1 and until - since > 30
    -- A quiet item's incident is over once three more reviews should have told of it, or once it
    -- has been silent for as long as it lasted.
    or kind != 'surge'
    and coalesce(sum(later.len), 0) * abs(after - before) < 3
    and $today - until <= least(greatest(until - since + 1, $least_silence), $most_silence)
