-- One row for each row of `complaints` that is of a subject. In this order, a batch is quick to read.
create or replace temporary table counts as

select subjects.batch, subjects.subject, complaints.step, complaints.count_own
from complaints
inner join subjects
    on complaints.item is not distinct from subjects.item
    and complaints.aspect is not distinct from subjects.aspect
order by subjects.batch
