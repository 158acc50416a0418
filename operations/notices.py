"""Telling an admin what the audit has found."""

from django.utils.translation import gettext as _

from concerns.models import Intent
from concerns.reasons import Reason
from operations import findings
from operations.models import Finding
from outreach.notices import notice
from outreach.wording.words import Words
from people.company import Company


@notice(Reason.FOUND_STUCK, goes_alone=True, is_verbatim=True)
def _what_is_still_stuck(notices: list[Intent], company: Company) -> list[Words | Reason]:
    def read(warning: Intent) -> Words | Reason:
        if not (left := list(Finding.objects.filter(pk__in=warning.content["findings"]))):
            return Reason.MOVED_ON
        return Words(
            _("I checked my own work, and something is stuck:"),
            _("The health page in the console has more. I will not write about these again."),
            history=[f"· {sentence}" for sentence in findings.sentences(left)],
        )

    return list(map(read, notices))
