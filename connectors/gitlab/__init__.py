"""GitLab's webhooks and REST API, read into the same typed values. See docs/sources.md."""
