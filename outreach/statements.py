"""The released names of what is now in outreach.wording.statements and people.times."""

from outreach.wording.statements import compose_escalation_brief
from people.times import when

__all__ = ["compose_escalation_brief", "when"]
