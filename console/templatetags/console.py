from datetime import date, datetime
from typing import Any

from django import template
from django.utils import dateformat, timezone
from django.utils.translation import gettext as _

from concerns.models import Concern
from connectors.faults import for_the_reader
from console.work_rows import page_reader
from outreach.overview.holds import Holds, hold_line, state_in_words

register = template.Library()
register.filter("fault", for_the_reader)


@register.filter(expects_localtime=True)
def when(value: object) -> object:
    """A day or a time, with its year only if that is not this one. Anything else is left as it is."""
    if not isinstance(value, date):
        return value
    # Translators: formats for Django's date filter.
    day = dateformat.format(value, _("j M") if value.year == timezone.localdate().year else _("j M Y"))
    return f"{day} {value:%H:%M}" if isinstance(value, datetime) else day


@register.simple_tag(takes_context=True)
def held_state(context: template.Context, concern: Concern) -> dict[str, object]:
    """The concern's state, and whose holds it is under (G7). The holds are read once for a page."""
    page: dict[Any, Any] = context.render_context.dicts[0]
    holds = page.setdefault("holds", Holds()).on(concern)
    return {"label": state_in_words(concern, holds), "lines": [hold_line(hold, page_reader()) for hold in holds]}
