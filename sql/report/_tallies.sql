-- The summaries by day are long in a large store, so each is added up once for all the queries.
-- One row for each item, step of the chart, and span. The step is null off the chart.
create or replace temporary table steps as
select
    item,
    chart_step(day) as step,
    is_recent(day) as is_recent,
    is_before(day) as is_before,
    max(day) filter (day <= (spans()).last) as last_day,
    sum(columns('^(count|sum)_.*'))::double as "\0"

from days
group by all;

-- One row for each item, topic and kind in the recent reviews or in those before.
create or replace temporary table told as
select
    item,
    topic,
    kind,
    coalesce(sum(count_reviews) filter (is_recent(day)), 0)::double as recent,
    coalesce(sum(count_reviews) filter (is_before(day)), 0)::double as before

from topic_days
where (spans()).before_from is null or day >= (spans()).before_from
group by all
