-- One row for each row of each dump, counted from 1: what became of it, and why.
select
    stored.dump,
    stored.row + 1 as row,
    stored.review,
    stored.fate,
    case
        when stored.fate = 'forgotten' then 'its review was forgotten'
        when stored.fate = 'unreadable' then 'it is empty, broken or cut short'
        when stored.fate = 'held' and dumps.status = 'held' then 'its dump is held: ' || dumps.reason
        when stored.fate = 'held' and dumps.status = 'dropped' then 'its dump is dropped'
        when stored.fate = 'held' then 'it first came in a dump that is held or dropped'
        when stored.fate != 'new' then coalesce(stored.evidence, 'a newer dump brought it first')
        when stored.doubt = 'id' then 'in doubt: another text has its id'
        when stored.doubt = 'text' then 'in doubt: another review has much the same text'
        else 'no other row was the same review'
    end as reason,
    stored.id,
    stored.rating_cell,
    stored.date_cell,
    stored.item

from read_parquet(lexadapt_files('$.dumps[*].rows'), hive_partitioning = false) as stored
inner join dumps on stored.dump = dumps.dump
