-- What the report's queries share. Where there is no `recent_from`, every review is recent.
create or replace temporary macro spans() as getvariable('spans');

create or replace temporary macro is_recent(day) as
(spans()).recent_from is null
or coalesce(day between (spans()).recent_from and (spans()).last, false);

create or replace temporary macro is_before(day) as
coalesce(day >= (spans()).before_from and day < (spans()).recent_from, false);

-- Null for a day that the chart does not show.
create or replace temporary macro chart_step(day) as
case when day between (spans()).chart_from and (spans()).last then date_diff(
    (spans()).unit,
    date_trunc((spans()).unit, (spans()).chart_from),
    date_trunc((spans()).unit, day)
) end;

create or replace temporary macro side(sentiment) as
case sentiment when 'pos' then 1 when 'neg' then -1 end
