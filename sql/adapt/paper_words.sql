-- One row for each adjective, adverb, noun and verb in the reviews, with what the
-- base says of it. The paper leaves out all other words.
select
    words.*,
    coalesce(base.polarity, 0) as base_polarity,
    coalesce(base.negative, 0) as negative,
    coalesce(base.positive, 0) as positive

from words
left join base using (base_row)
where words.pos != 'any'
