from collections.abc import Iterator
from datetime import datetime

from django.db.models import Model, Q, QuerySet

from concerns.scrubbing import under_way
from facts.models import Fact
from people.models import Person
from people.privacy import REMOVED, Expiry, Leaver, Scrubber
from skills.models import Request, Run
from skills.models.notices import Receipt
from skills.models.schedules import Schedule
from skills.models.store import StoreEvent


def _old_requests(before: datetime) -> QuerySet[Request]:
    return Request.objects.filter(created_at__lt=before, status=Request.Status.ENDED).exclude(text=REMOVED)


def _old_schedules(before: datetime) -> QuerySet[Schedule]:
    ended = Schedule.objects.filter(due_at=None, created_at__lt=before).exclude(last_at__gte=before)
    return ended.exclude(text=REMOVED)


def _in_use() -> Iterator[tuple[type[Model], Q]]:
    yield Fact, Q(pk__in=Request.objects.exclude(status=Request.Status.ENDED).values("fact"))
    yield Request, Q(pk__in=Run.objects.filter(status__in=Run.UNFINISHED).values("request"))


def _scrub_requests(requests: QuerySet[Request]) -> None:
    runs = Run.objects.filter(request__in=requests)
    runs.update(args={}, details="", result=REMOVED, data={}, file_names=[])
    requests.update(text=REMOVED, mentions={}, command=None, transcript=[], material=None, answer="")


def _objection(person: Person) -> str | None:
    return under_way() if person.requests.exclude(status=Request.Status.ENDED).exists() else None


def _erase(leaver: Leaver) -> None:
    person = leaver.person
    _scrub_requests(Request.objects.filter(person=person))
    for open_id in leaver.open_ids:
        for pk, mentions in list(Request.objects.filter(mentions__icontains=open_id).values_list("pk", "mentions")):
            Request.objects.filter(pk=pk).update(mentions=leaver.cut_from(mentions))
    person.schedules.all().delete()
    Receipt.objects.filter(person=person).delete()
    if person.user:
        has_namesake = Person.objects.filter(display_name=person.display_name).count() > 1
        names = [person.user.username] if has_namesake else [person.user.username, person.display_name]
        StoreEvent.objects.filter(by__in=names).update(by=leaver.new_username)


SCRUBBER = Scrubber(
    covers=["Request", "Run", "Schedule", "Choice", "Contact", "Receipt", "Memory", "StoreEvent"],
    harmless={
        **dict.fromkeys(["Machine", "DataSource", "Report", "ToolList"], "The company's settings."),
        **dict.fromkeys(["Listing", "Version", "StoredFile"], "Skills belong to the company."),
    },
    expiries=[
        Expiry("requests", _old_requests, _scrub_requests),
        Expiry("ended schedules", _old_schedules, lambda schedules: schedules.update(text=REMOVED)),
    ],
    in_use=_in_use,
    objection=_objection,
    erase=_erase,
)
