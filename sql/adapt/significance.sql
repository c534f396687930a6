-- One row for each of `terms`, with how far and how surely it leans to one class.
-- Its reviews have a total `weight`, of which `positive` is positive where the
-- share `expected` would be. `squares` is the sum of their squared weights.
with

effective as (

    select
        *,
        -- Uneven weights are worth fewer reviews than even ones.
        positive * weight / squares as good,
        greatest(weight - positive, 0) * weight / squares as bad,
        least(greatest(expected, 0.001), 0.999) as usual,
        -- So many usual reviews are added that one of them is of the rarer class.
        1 / least(usual, 1 - usual) as added

    from terms

),

measured as (

    select
        *,
        ln((good / usual + added) / (bad / (1 - usual) + added)) as ratio,
        -- The root of the G statistic.
        sqrt(greatest(0, 2 * (
            good * ln(greatest(good, 1e-9) / (good + bad) / usual)
            + bad * ln(greatest(bad, 1e-9) / (good + bad) / (1 - usual))
        ))) as z

    from effective

)

select
    * exclude (good, bad, usual, added, ratio, z),
    -- Rounded, so that the order of a sum cannot decide a comparison.
    round(ratio, 6) as log_ratio,
    round(z, 6) as z

from measured
