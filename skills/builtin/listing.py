from django.utils.translation import gettext as _

MOST_LINES = 20


def section(heading: str, lines: list[str], of: int = 0) -> str:
    """Nothing at all when there are no lines. `of` is how many there are, if only the first have been worded."""
    count = max(of, len(lines))
    more = [_("…and %(count)d more") % {"count": count - MOST_LINES}] if count > MOST_LINES else []
    return "\n".join([heading, *(f"• {line}" for line in lines[:MOST_LINES]), *more]) if lines else ""
