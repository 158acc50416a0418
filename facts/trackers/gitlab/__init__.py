"""GitLab projects as a tracker. See docs/sources.md."""

from facts.trackers.gitlab.hooks import accept, interpret

__all__ = ["accept", "interpret"]
