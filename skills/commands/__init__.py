"""Requests that need no model: slash commands, and the plain sentences that a built-in skill can read."""
