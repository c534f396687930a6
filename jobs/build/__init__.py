"""Jobs that rebuild the tables in `data/`."""
