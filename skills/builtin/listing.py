from django.utils.translation import gettext as _

MOST_LINES = 20


def section(heading: str, lines: list[str]) -> str:
    """Nothing at all when there are no lines."""
    more = [_("…and %(count)d more") % {"count": len(lines) - MOST_LINES}] if len(lines) > MOST_LINES else []
    return "\n".join([heading, *(f"• {line}" for line in lines[:MOST_LINES]), *more]) if lines else ""
