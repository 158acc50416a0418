"""The released name of what is now in outreach.wording.statements."""

from outreach.wording.statements import compose_escalation_brief

__all__ = ["compose_escalation_brief"]
