"""Days and times as people say them."""

from people.deadlines.resolver import resolve_deadline

__all__ = ["resolve_deadline"]
