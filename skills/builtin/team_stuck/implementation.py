from django.utils.translation import gettext as _

from concerns.lifecycle import open_concerns
from concerns.models import Concern
from concerns.titles import headline, sensitive_topic_in
from outreach.snapshot import load
from people.org import team_of
from skills.builtin.listing import section
from skills.kit import SkillError
from skills.models import Run


def team_stuck(run: Run) -> str:
    """The open matters of everyone under this person."""
    if not (team := team_of(run.person)):
        raise SkillError(_("Nobody reports to you, so I have no team to tell you about. /todo shows your own work."))
    # As on the team page, sensitive matters and promises that were only overheard are left out.
    theirs = open_concerns().filter(owner__in=team, sensitive_topic="")
    matters = load(concerns=theirs.values_list("pk", flat=True)).matters.values()
    lines = [
        _line(each.concern)
        for each in matters
        if each.may_escalate and not sensitive_topic_in(each.item.title, each.policy)
    ]
    return section(_("Stuck in your team:"), lines) or _("I know of nothing that is stuck in your team.")


def _line(concern: Concern) -> str:
    parts = [headline(concern.item.title), str(concern.owner), concern.get_state_display()]
    if concern.holder != concern.owner:
        parts.append(_("now with %(name)s") % {"name": concern.holder})
    return " · ".join(parts)
