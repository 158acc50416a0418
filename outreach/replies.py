"""The released name of what is now in outreach.answers.replies."""

from outreach.answers.replies import handle_reply

__all__ = ["handle_reply"]
