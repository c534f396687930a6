-- The number of the period that a day is in.
create or replace temporary macro step_of(day, period) as
date_diff(period, date '2001-01-01', date_trunc(period, day)::date)::integer;

create or replace temporary macro log_choose(n, k) as
lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);

-- The chance of exactly `hits` in `draws` from a `total` that holds `marked`.
create or replace temporary macro chance_of(hits, draws, marked, total) as
exp(log_choose(marked, hits) + log_choose(total - marked, draws - hits) - log_choose(total, draws));

-- The chance of `hits` or more. Past a large change the terms shrink fast, so a few
-- hundred are the whole sum.
create or replace temporary macro upper_tail(hits, draws, marked, total) as
list_sum([
    chance_of(x, draws, marked, total) for x in range(hits, least(draws, marked, hits + 400) + 1)
])
