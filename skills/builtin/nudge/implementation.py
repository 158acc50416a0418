from outreach import nudging
from outreach.answers import Refused
from skills.builtin.nudge.rules import item_meant
from skills.kit import SkillError
from skills.models import Run

__all__ = ["nudge"]


def nudge(run: Run, name: str, work: str) -> str:
    """Ask a colleague now how one of their open items is going, and bring the answer back."""
    try:
        return nudging.nudge(item_meant(run).pk, run.person, run.request.fact)
    except Refused as refusal:
        raise SkillError(str(refusal)) from None
