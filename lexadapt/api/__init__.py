"""The verbs. A `source` is a frame (Polars, pandas, Arrow, DuckDB), or paths as in the shell."""
