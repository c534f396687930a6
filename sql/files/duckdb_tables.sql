-- One row for each table and view of the database in use.
with tables as (
    select table_oid, comment from duckdb_tables()
),

indexes as (
    select table_oid, list(sql) as indexes from duckdb_indexes() group by table_oid
)

select
    if(schema_name = 'main', table_name, schema_name || '.' || table_name) as name,
    schema_name,
    table_name,
    any_value(tables.table_oid) is null as is_view,
    any_value(tables.comment) as comment,
    any_value(indexes.indexes) as indexes,
    list(columns.column_name order by columns.column_index) as columns
from duckdb_columns() as columns
left join tables on columns.table_oid = tables.table_oid
left join indexes on columns.table_oid = indexes.table_oid
where database_name = current_database() and not columns.internal
group by schema_name, table_name
order by name
