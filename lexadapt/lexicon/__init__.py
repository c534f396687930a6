"""Lexicons: the Parquet file, the term syntax, other formats, and tools that build new ones."""
