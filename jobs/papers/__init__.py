"""Jobs that reproduce the two papers' tables."""
