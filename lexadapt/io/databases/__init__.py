"""DuckDB and SQLite files. `engine` says what each must do."""
