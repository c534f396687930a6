"""Frames to a file or a database, and never over an input."""
