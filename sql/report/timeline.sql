-- One row for each of the last $count steps of one $unit that has reviews.
with

steps as (

    select
        date_trunc($unit, date)::date as period,
        count(*) as count_reviews,
        count(*) filter (sentiment = 'neg') / count(*) as share_negative

    from scores
    where score is not null and date between $first_date and $last_date
    group by period

)

select * from steps
where date_diff($unit, period, $last_date) < $count
order by period
