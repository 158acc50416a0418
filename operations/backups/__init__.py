"""Copying a whole install: to a file, back from one, and from SQLite to PostgreSQL."""
