"""Tools that make, convert and compare lexicons."""
