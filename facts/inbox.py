"""Facts that wait to be acted on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db.models import F, QuerySet
from django.utils import timezone

from connectors.errors import MalformedEvent
from facts.models import Fact, InboxEntry
from stages.nudges import nudge

MAX_FAILURES = 5


def put(*facts: Fact) -> None:
    InboxEntry.objects.bulk_create([InboxEntry(fact=fact, due_at=timezone.now()) for fact in facts])
    nudge()


def take(fact: Fact) -> bool:
    """Call this in the transaction that acts on the fact. It is true for one caller only."""
    deleted, _ = InboxEntry.objects.filter(fact=fact).delete()
    return bool(deleted)


def take_all(entries: list[InboxEntry]) -> list[Fact]:
    """As `take`, for a batch. Returns the facts that no other caller has taken."""
    left = InboxEntry.objects.filter(pk__in=[each.pk for each in entries])
    facts = [each.fact for each in left.select_for_update(of=["self"]).select_related("fact").order_by("pk")]
    left.delete()
    return facts


@contextmanager
def counting_failures(entries: list[InboxEntry]) -> Iterator[None]:
    """A batch that fails is tried again fact by fact, and only then is anyone to blame."""
    try:
        yield
    except MalformedEvent as error:
        record_failure(entries[0].fact, error, is_final=True)
    except Exception as error:
        if len(entries) == 1:
            record_failure(entries[0].fact, error)
        raise


def record_failure(fact: Fact, error: Exception, is_final: bool = False) -> None:
    entry = InboxEntry.objects.filter(fact=fact)
    entry.update(failures=F("failures") + 1, error=repr(error))
    entry.filter(failures__gte=0 if is_final else MAX_FAILURES).update(due_at=None)


def try_again(entries: QuerySet[InboxEntry]) -> None:
    entries.update(failures=0, due_at=timezone.now())
    nudge()


def unread_answers(person_ids: Iterable[str]) -> QuerySet[InboxEntry]:
    return InboxEntry.objects.filter(
        fact__person__in=person_ids, fact__fact_type__in=[Fact.Type.MESSAGE, Fact.Type.PRESS], due_at__isnull=False
    )
