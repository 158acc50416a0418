"""The released name of what is now in outreach.answers.presses."""

from outreach.answers.presses import handle_press

__all__ = ["handle_press"]
