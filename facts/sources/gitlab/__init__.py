"""GitLab projects as a source. See docs/sources/gitlab.md."""

from facts.sources.gitlab.hooks import accept, interpret
from facts.sources.gitlab.reconciling import poll

__all__ = ["accept", "interpret", "poll"]
