from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.utils import dateformat
from django.utils.translation import gettext as _

from people.models import Person


def when(moment: datetime | date, reader: Person) -> str:
    """On the reader's own clock, in the active language."""
    if isinstance(moment, datetime):
        # Translators: a Django date format.
        return dateformat.format(moment.astimezone(ZoneInfo(reader.timezone)), _("D j M H:i"))
    # Translators: a Django date format.
    return dateformat.format(moment, _("D j M"))
