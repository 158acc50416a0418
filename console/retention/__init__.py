"""Removing words from the record: when they are old, and when the person has left."""
