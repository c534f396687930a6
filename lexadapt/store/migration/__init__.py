"""Stores of formats 1 and 2. Their `records` are upgraded as they are read, and their `files` by
the next command that writes, within its one commit. Until then, a query works on a `preview`.
"""
