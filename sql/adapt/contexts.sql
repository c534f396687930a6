-- One row for each form of each term in the sample: as a word, negated, taken up by
-- a shifter or a phrase, as a row of the base, or as a new phrase. Its company and
-- its items are given as they differ from those of the usual word.
with

usual as (

    select
        sum(positive) / sum(weight) as share_positive,
        sum(by_item) / sum(weight) as share_by_item,
        weighted_avg(company_pos, count_company_pos) as company_pos,
        weighted_avg(company_neg, count_company_neg) as company_neg

    from uses
    where form = 'word'

),

compared as (

    select
        uses.* exclude ("use", by_item, company_pos, company_neg),
        uses.company_pos - usual.company_pos as lean_pos,
        uses.company_neg - usual.company_neg as lean_neg,
        uses.positive / uses.weight - usual.share_positive as surplus,
        uses.by_item / uses.weight - usual.share_by_item as surplus_by_item,
        usual.share_positive as usual_share

    from uses
    cross join usual

),

-- Bad items draw more complaints, so items explain a part of any true opinion word's
-- surplus of positive reviews. Only what they explain beyond that part is suspect.
items as (

    select
        least(0.7, greatest(0, coalesce(
            sum(weight * surplus * surplus_by_item) / nullif(sum(weight * surplus ** 2), 0), 0
        ))) as part

    from compared
    where form = 'word' and df >= 30

),

measured as (

    select
        compared.* exclude (tf, df, surplus, surplus_by_item),
        tf - tf_pos as tf_neg,
        df - df_pos as df_neg,
        df / sum(df) over (partition by key, pos, form = 'phrase') as share_of_uses,
        least(0.999, greatest(
            0.001, usual_share + (surplus_by_item - items.part * surplus) / (1 - items.part)
        )) as item_share,
        (select sum(positive) / sum(weight) from uses where form = 'negated') as negated_share

    from compared
    cross join items

)

select
    * exclude (item_share),
    item_share / (1 - item_share) * (1 - usual_share) / usual_share as item_odds

from measured
