from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.utils import dateformat
from django.utils.translation import gettext as _

from people.models import Person


@dataclass(frozen=True)
class Words:
    """What code has to say about one intent, in its recipient's language."""

    title: str
    # The model puts this in its own words; with no model it goes as it stands.
    statement: str
    facts: Sequence[str] = ()
    history: Sequence[str] = ()
    # Who else will hear, and when.
    notice: str = ""

    @property
    def fixed_parts(self) -> dict[str, str]:
        """The parts of a section that no model writes. If they differ when the card leaves, it is written again."""
        details = [" · ".join(self.facts), *self.history]
        return {"title": self.title, "details": "\n".join(filter(None, details)), "notice": self.notice}


def when(moment: datetime | date, reader: Person) -> str:
    if isinstance(moment, datetime):
        # Translators: a Django date format.
        return dateformat.format(moment.astimezone(ZoneInfo(reader.timezone)), _("D j M H:i"))
    # Translators: a Django date format.
    return dateformat.format(moment, _("D j M"))
