-- One row for each form of each term in the sample: as a word, negated, taken up by
-- a shifter or a phrase, as a row of the base, as a new phrase, or said of a noun.
-- Its company and its items are given as they differ from those of the usual word.
with

usual as (

    select
        sum(positive) / sum(weight) as share_positive,
        sum(by_item) / sum(weight) as share_by_item,
        sum(company_pos) / nullif(sum(count_company_pos), 0) as company_pos,
        sum(company_neg) / nullif(sum(count_company_neg), 0) as company_neg

    from uses
    where form = 'word'

),

compared as (

    select
        uses.* exclude (by_item, company_pos, company_neg),
        uses.df_pos + uses.df_neg as df,
        uses.company_pos / nullif(uses.count_company_pos, 0) - usual.company_pos as lean_pos,
        uses.company_neg / nullif(uses.count_company_neg, 0) - usual.company_neg as lean_neg,
        uses.positive / uses.weight - usual.share_positive as surplus,
        uses.by_item / uses.weight - usual.share_by_item as surplus_by_item,
        usual.share_positive as usual_share

    from uses
    cross join usual
    where uses.df_pos + uses.df_neg > 0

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
        compared.* exclude (df, surplus, surplus_by_item),
        df / sum(df) over (partition by key, pos, next_key, next_pos, form = 'phrase') as share_of_uses,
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
