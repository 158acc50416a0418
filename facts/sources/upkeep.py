"""Small chores that the directory, approvals and leave share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from facts.log import storable_text
from facts.models import Source
from facts.sources.health import SourceError

SCOPE_MISSING = 99991672
# Long enough for a burst of events to cost one poll.
SOON = timedelta(minutes=5)
MOST_NAMES = 10


def lacking(*scopes: str) -> SourceError:
    message = _("The Feishu app lacks %(scopes)s. Grant that and publish a new version of the app.")
    return SourceError(message % {"scopes": ", ".join(scopes)})


@contextmanager
def needing(scope: str) -> Iterator[None]:
    try:
        yield
    except ServiceError as error:
        if error.code == SCOPE_MISSING:
            raise lacking(scope) from error
        raise


@contextmanager
def writing_for(source: Source) -> Iterator[None]:
    """A transaction in which no other poll or event of this source writes."""
    with transaction.atomic():
        Source.objects.select_for_update(no_key=True).get(pk=source.pk)
        yield


def poll_soon(source: Source) -> None:
    soon = timezone.now() + SOON
    Source.objects.filter(pk=source.pk, due_at__gt=soon).update(due_at=soon)


def naming(finding: str, names: Sequence[str]) -> str:
    """The finding and whom it is about, or nothing if it is about nobody."""
    more = f" (+{len(names) - MOST_NAMES})" if len(names) > MOST_NAMES else ""
    return f"{finding} {', '.join(sorted(names)[:MOST_NAMES])}{more}" if names else ""


def remark(source: Source, *findings: str) -> None:
    """Show as the source's last error what an admin should mend, though the poll worked. It goes once mended."""
    text, stored = storable_text("\n".join(filter(None, findings))), Source.objects.filter(pk=source.pk)
    if text:
        stored.exclude(last_error=text).update(last_error=text, last_error_at=timezone.now())
    elif earlier := source.cursor.get("remark"):
        stored.filter(last_error=earlier).update(last_error="", last_error_at=None)
    source.cursor["remark"] = text
