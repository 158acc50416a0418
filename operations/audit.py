"""The periodic look for anything stuck. What lasts is shown on the health page, and told to each admin once."""

from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from concerns.intents import give_notice
from concerns.models import Concern, Intent
from concerns.reasons import Reason
from concerns.steps import Plan, write
from concerns.waking import look_again
from facts.log import write_fact
from facts.models import Fact
from operations import findings, stuck
from operations.checkup import admins
from operations.models import Finding
from outreach.policy import why_unreachable
from people.company import load_company
from people.models import Person, Policy
from stages.heartbeats import beat
from stages.models import Heartbeat

NAME = "audit"
OVERDUE = timedelta(minutes=20)
# Newer findings gather meanwhile, so that a part that comes and goes cannot fill an admin's chat.
BETWEEN_NOTICES = timedelta(hours=4)
# A row that keeps failing notes so itself, every minute.
STILL_FAILING = timedelta(minutes=5)


def self_review() -> None:
    found = {kind: list(ask()) for kind, ask in stuck.QUESTIONS.items()}
    beat(NAME)
    with transaction.atomic():
        # Two schedulers start two audits at once.
        Heartbeat.objects.select_for_update().get(name=NAME)
        _record(found)
        _tell_the_admins()
    # Looking again does no harm, and gives a concern back a timer that it has lost.
    with transaction.atomic():
        look_again(Concern.objects.filter(pk__in=stuck.without_a_next_step()))


def review_if_overdue() -> None:
    """For a worker to call, since a scheduler that has died cannot start the audit that would say so."""
    now = timezone.now()
    if not Heartbeat.objects.filter(name=NAME, seen_at__range=(now - OVERDUE, now + OVERDUE)).exists():
        self_review()


def _record(found: dict[Finding.Kind, list[str]]) -> None:
    began, before = timezone.now(), set(Finding.objects.values_list("pk", flat=True))
    for kind, subjects in found.items():
        findings.note(kind, subjects)
    Finding.objects.filter(kind__in=found).exclude(seen_at__range=(began, timezone.now())).delete()
    Finding.objects.filter(seen_at__lt=began - STILL_FAILING).delete()
    if before != set(Finding.objects.values_list("pk", flat=True)):
        _write_fact(list(Finding.objects.all()))


def _tell_the_admins() -> None:
    """Nothing is queued outside their hours, so that one notice has all that the night has brought."""
    people = list(Person.objects.filter(user__in=admins()))
    company = load_company(each.pk for each in people)
    now, plan = company.now, Plan(company.now)
    for admin in people if company.policy.mode == Policy.Mode.LIVE else ():
        news = list(findings.confirmed().exclude(told=admin))
        if (
            not news
            or why_unreachable(admin, company, in_emergency=False)
            or company.hours(admin).next_working(now) > now
        ):
            continue
        if not admin.facts.filter(fact_type=Fact.Type.SELF_REVIEW, occurred_at__gt=now - BETWEEN_NOTICES).exists():
            content = {"findings": [each.pk for each in news]}
            give_notice(plan, Intent.Kind.WARNING, admin, Reason.FOUND_STUCK, content=content)
            _write_fact(news, told=admin)
            admin.findings.add(*news)
    write(plan)


def _write_fact(listed: list[Finding], told: Person | None = None) -> Fact:
    counts = Counter(finding.kind for finding in listed)
    return write_fact(Fact.Type.SELF_REVIEW, source=NAME, person=told, content=counts)
