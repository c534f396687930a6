"""What is known about each language, read from `data/<code>/`, and which one a text is in."""
