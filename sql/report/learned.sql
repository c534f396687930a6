-- One row for each of the $most opinion words that the reviews changed most, common ones first.
select term, language, coalesce(base_polarity, 0) as before, polarity as after, df as count_reviews
from lexicon
where kind = 'opinion' and after != before and not starts_with(term, 'NOT ')
order by abs(after - before) * ln(1 + coalesce(df, 0)) desc, term, pos, language
limit $most
