-- One row for each form of each term in the sample: as a word, negated, taken up by
-- a shifter or a phrase, as a row of the base, or as a new phrase. Its company and
-- its items are given as they differ from those of the usual word.
with

usual as (

    select
        sum(positive) / sum(weight) as share_positive,
        sum(by_item) / sum(weight - by_item) as item_odds,
        weighted_avg(company_pos, count_company_pos) as company_pos,
        weighted_avg(company_neg, count_company_neg) as company_neg

    from uses
    where form = 'word'

)

select
    uses.* exclude ("use", by_item, company_pos, company_neg, tf, df),
    uses.tf - uses.tf_pos as tf_neg,
    uses.df - uses.df_pos as df_neg,
    uses.df / sum(uses.df) over (partition by uses.key, uses.pos, uses.form = 'phrase')
        as share_of_uses,
    uses.company_pos - usual.company_pos as lean_pos,
    uses.company_neg - usual.company_neg as lean_neg,
    uses.by_item / (uses.weight - uses.by_item) / usual.item_odds as item_odds,
    usual.share_positive as usual_share,
    (select sum(positive) / sum(weight) from uses where form = 'negated') as negated_share

from uses
cross join usual
