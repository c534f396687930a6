-- One row for each table and view of the database that is attached as `file`.
with tables as (
    select database_name, schema_name, table_name, comment from duckdb_tables()
)

select
    if(schema_name = 'main', table_name, schema_name || '.' || table_name) as name,
    schema_name,
    table_name,
    any_value(tables.comment) as comment,
    list(columns.column_name order by columns.column_index) as columns
from duckdb_columns() as columns
left join tables using (database_name, schema_name, table_name)
where database_name = 'file' and not columns.internal
group by schema_name, table_name
order by name
