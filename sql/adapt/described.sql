-- One row for each adjective and noun that it is said of, such as a long wait. Its
-- reviews are set against the noun's others, since any wait leans to bad ratings.
-- Only a mild adjective may depend on its noun, and only on a mild one. The columns
-- are significance.sql's input.
select
    pairs.* exclude (key, pos, base_row),
    adjective.term || ' OF ' || noun.term as term,
    adjective.key || ' OF ' || noun.key as key,
    adjective.key as adjective,
    adjective.share_graded,
    (greatest(others.positive - pairs.positive, 0) + $usual_reviews * pairs.usual_share)
    / (greatest(others.weight - pairs.weight, 0) + $usual_reviews) as expected

from sampled as pairs
inner join words as adjective on pairs.key = adjective.key and pairs.pos = adjective.pos
inner join words as noun on pairs.next_key = noun.key and pairs.next_pos = noun.pos
inner join sampled as others
    on noun.key = others.key and noun.pos = others.pos and others.form = 'word'
left join base on adjective.base_row = base.base_row
left join base as rated_noun on noun.base_row = rated_noun.base_row
where pairs.form = 'of'
    and pairs.count_texts >= $target_texts
    and pairs.share_of_uses >= 1 - $target_negated
    and not (adjective.is_barred or noun.is_barred)
    and (base.pos = 'adj' or adjective.share_graded >= 0.5)
    and greatest(abs(base.polarity), abs(rated_noun.polarity), 0) <= $target_mildness * $scale / 5
    and base.source is distinct from 'pin'
