"""Each format as a `table.Table`. `opening` picks the one for a file."""
