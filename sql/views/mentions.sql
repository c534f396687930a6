-- One row for each mention of an aspect in a review that counts, by the lexicon of `scores`.
select
    reviews.id,
    found.sentence,
    found.aspect,
    found.target,
    found.start,
    found."end",
    found.opinion,
    found.score,
    found.sentiment,
    found.review,
    reviews.item,
    reviews.date,
    found.term,
    reviews.source

from read_parquet(lexadapt_files('$.shards[*].mentions'), hive_partitioning = false) as found
inner join reviews on found.review = reviews.review
