from datetime import date, datetime

from django import template
from django.utils import dateformat, timezone
from django.utils.translation import gettext as _

from connectors.faults import for_the_reader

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
