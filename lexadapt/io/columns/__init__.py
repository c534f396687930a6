"""Which columns of a table to read. `choosing` decides, from the flags and each `column`."""
