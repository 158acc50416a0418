"""The released name of what is now in outreach.engine."""

from outreach.engine import check_escalation

__all__ = ["check_escalation"]
