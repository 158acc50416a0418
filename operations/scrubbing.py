"""Django's own tables, and those of the apps that lie beneath `people`."""

import json
import re

from axes.models import AccessAttempt
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.db.models import Q

from people.models import Department, Person
from people.privacy import REMOVED, Leaver, Scrubber, forget_edits

LONGEST_LABEL = 200


def _erase(leaver: Leaver) -> None:
    if user := leaver.person.user:
        AccessAttempt.objects.filter(username=user.username).delete()
        forget_edits(User, [user.pk])
    for name in {leaver.person.display_name, *leaver.person.history.values_list("display_name", flat=True)} - {""}:
        _forget_in_labels(name, leaver.person)


def _forget_in_labels(name: str, person: Person) -> None:
    """Other rows are labelled with a person's name too: a schedule, a hold, a stop on a colleague's ladder."""
    others = Person.objects.exclude(pk=person.pk), Person.history.exclude(person_id=person.pk)
    longer = {
        each
        for rows in others
        for each in rows.filter(display_name__contains=name).values_list("display_name", flat=True)
    }
    longer |= set(Department.history.filter(name__contains=name).values_list("name", flat=True))
    longer -= {name}
    entries = LogEntry.objects.filter(Q(object_repr__contains=name) | Q(change_message__contains=_in_json(name)))
    for entry in entries:
        # A namesake's own record is labelled with their name, and not with this person's.
        if not (entry.content_type and entry.content_type.model_class() is Person):
            entry.object_repr = _without(name, entry.object_repr, longer)[:LONGEST_LABEL]
        if entry.change_message.startswith("["):
            changes = json.dumps(json.loads(entry.change_message), ensure_ascii=False)
            entry.change_message = json.dumps(json.loads(_without(_in_json(name, False), changes, longer)))
        entry.save(update_fields=["object_repr", "change_message"])


def _in_json(name: str, ensure_ascii: bool = True) -> str:
    return json.dumps(name, ensure_ascii=ensure_ascii)[1:-1]


def _without(name: str, text: str, longer: set[str]) -> str:
    """张三 is not the start of 张三丰, nor Li of Lisa."""
    kept = "".join(f"{re.escape(each)}|" for each in sorted(longer, key=len, reverse=True))
    found = re.compile(
        rf"{kept}(?<![A-Za-z])({re.escape(name)})(?![A-Za-z])" if name.isascii() else f"{kept}({re.escape(name)})"
    )
    return found.sub(lambda match: REMOVED if match[1] else match[0], text)


SCRUBBER = Scrubber(
    covers=["admin.LogEntry", "auth.User", "sessions.Session", "axes.AccessAttempt"],
    harmless={
        **dict.fromkeys(["Finding", "stages.Heartbeat", "stages.Lease"], "Names of parts, and ids of rows."),
        **dict.fromkeys(["connectors.ModelCall", "connectors.FeishuPace"], "Counts and times of calls."),
        "connectors.ClockReading": "How far the clock is off.",
        **dict.fromkeys(["auth.Permission", "auth.Group", "contenttypes.ContentType"], "The company's settings."),
        **dict.fromkeys(["axes.AccessLog", "axes.AccessFailureLog"], "Switched off in the settings."),
        **dict.fromkeys(["django_celery_beat.PeriodicTask", "django_celery_beat.CrontabSchedule"], "Our own ticks."),
    },
    erase=_erase,
)
