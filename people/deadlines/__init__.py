"""Days and times as people say them."""

from people.deadlines.resolver import length_of, resolve_deadline

__all__ = ["length_of", "resolve_deadline"]
