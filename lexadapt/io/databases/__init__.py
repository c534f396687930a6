"""DuckDB and SQLite files, as input and as output.

`engine` says what each must do, `reading` makes a `Table` of one table, and `writing` adds one.
"""
