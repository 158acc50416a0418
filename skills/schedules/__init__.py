"""Requests that are made again at set times. See docs/skills.md."""
