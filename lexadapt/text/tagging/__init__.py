"""Forms to tagged words, in memory (`tokens`) and as Parquet (`folder`)."""
