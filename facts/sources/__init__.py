"""Seeing work where it lives. Each kind of source turns its own records into work items, activity and people."""
