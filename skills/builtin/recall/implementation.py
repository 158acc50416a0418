from django.utils.translation import gettext as _

from people.times import when
from skills.memory import recent
from skills.models import Run


def search_chat(run: Run, query: str) -> str:
    """Search this person's own recent chat."""
    found = [f"{when(each.at, run.person)} · {each.origin}\n{each.text}" for each in recent.search(run.request, query)]
    return "\n\n".join(found) or _("I found nothing on that in our last %(days)d days.") % {"days": recent.DAYS}
