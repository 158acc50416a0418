"""Which work a reader may see. A reader of None is an admin, who sees every team's."""

from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from concerns.danger import live_work
from concerns.detectors import overdue
from concerns.lifecycle import open_concerns, permitted_turns
from concerns.models import Concern, Intent
from concerns.titles import is_discreet
from facts.models import WorkItem
from outreach.models import Answer
from people.models import ChannelBinding, Person, Policy
from people.org import people_under

OPEN = WorkItem.State.OPEN


def seen_by(reader: Person | None) -> QuerySet[WorkItem]:
    """Their own work, their team's, and what was brought to them. What is loaded must still pass `is_discreet`."""
    if reader is None:
        return mentionable(None)
    team, current = people_under(reader), open_concerns()
    turns = permitted_turns().filter(Q(person__in=team) | Q(person=reader, blocks=None), is_over=False)
    escalations = reader.intents.filter(kind=Intent.Kind.ESCALATE, status=Intent.Status.SENT, void_reason="")
    brought = current.filter(Q(pk__in=turns.values("concern")) | Q(pk__in=escalations.values("concern")))
    theirs = Q(owner=reader) | Q(owner__in=team) | Q(pk__in=brought.values("item"))
    return mentionable(reader).filter(theirs | _nobodys(reader))


def mentionable(reader: Person | None) -> QuerySet[WorkItem]:
    """Of the whole company's work, that on which no sensitive topic came up and whose source is switched on."""
    sensitive = Concern.objects.filter(item=OuterRef("pk")).exclude(sensitive_topic="")
    items = WorkItem.objects.filter(~Exists(sensitive), ~_is_only_overheard(reader), missing_since=None)
    return items.exclude(origin__is_enabled=False).order_by()


def only_overheard(reader: Person | None) -> QuerySet[WorkItem]:
    """Other people's promises that they have not stood by. These reach no manager, on a page as on a card."""
    return WorkItem.objects.filter(_is_only_overheard(reader))


def _is_only_overheard(reader: Person | None) -> Q:
    answers = Answer.objects.meaningful().filter(
        concern__item=OuterRef("pk"), recorded_at__gt=OuterRef("waiting_since")
    )
    stood_by = Exists(answers.exclude(meaning=Answer.Meaning.NOT_A_PROMISE))
    return Q(is_confirmed=False) & ~stood_by & ~Q(owner=reader)


def _nobodys(reader: Person) -> Q:
    """Work with no known owner falls to the managers whose people work on its project, and to the boss."""
    if reader.org_level == Person.OrgLevel.BOSS:
        return Q(owner=None)
    teams_work = WorkItem.objects.filter(owner__in=people_under(reader), state=OPEN).exclude(project="")
    return Q(owner=None, project__in=teams_work.values("project"))


def project_names(work: QuerySet[WorkItem], policy: Policy) -> list[str]:
    """Those with open items among `work`, the busiest first."""
    projects = work.filter(state=OPEN).exclude(project="").values("project").annotate(size=Count("pk"))
    names = projects.order_by("-size", "project").values_list("project", flat=True)
    return [name for name in names if is_discreet(policy, name)]


def with_nobody_to_ask(now: datetime) -> QuerySet[WorkItem]:
    """Late work and open incidents whose owner is unknown, or has no account that we could write to."""
    is_past = Q(due_at__lt=now) | Q(due_on__lt=timezone.localdate(now, timezone.get_default_timezone()))
    is_late = (is_past & Q(kind__in=overdue.KINDS)) | Q(kind=WorkItem.Kind.INCIDENT)
    unbound = Person.objects.filter(~Exists(ChannelBinding.objects.filter(person=OuterRef("pk"))))
    nobody = Q(owner=None) | Q(owner__in=unbound.filter(status=Person.Status.ACTIVE))
    return (mentionable(None) & live_work()).filter(is_late, nobody)
