"""The periodic look for anything stuck. What lasts is shown on the health page, and told to each admin once."""

from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from concerns.lifecycle import lock, look_again
from facts.log import write_fact
from facts.models import Fact
from operations import findings, stuck
from operations.checkup import admins
from operations.models import Finding
from outreach import chat
from outreach.policy import why_unreachable
from people.models import Person, Policy
from people.worktime import working_time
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
        policy = Policy.current()
        for admin in Person.objects.filter(user__in=admins()) if policy.mode == Policy.Mode.LIVE else ():
            _tell(admin, policy)
    # Looking again does no harm, and gives a concern back a timer that it has lost.
    for concern_id in stuck.without_a_next_step().values_list("pk", flat=True):
        with transaction.atomic():
            look_again(lock(concern_id), timezone.now())


def review_if_overdue() -> None:
    """For a worker to call, since a scheduler that has died cannot start the audit that would say so."""
    if not Heartbeat.objects.filter(name=NAME, seen_at__gt=timezone.now() - OVERDUE).exists():
        self_review()


def _record(found: dict[Finding.Kind, list[str]]) -> None:
    began, before = timezone.now(), set(Finding.objects.values_list("pk", flat=True))
    for kind, subjects in found.items():
        findings.note(kind, subjects)
    Finding.objects.filter(kind__in=found, seen_at__lt=began).delete()
    Finding.objects.filter(seen_at__lt=began - STILL_FAILING).delete()
    if before != set(Finding.objects.values_list("pk", flat=True)):
        _write_fact(list(Finding.objects.all()))


def _tell(admin: Person, policy: Policy) -> None:
    """Nothing is queued outside their hours, because by morning it may no longer be true."""
    now, news = timezone.now(), list(findings.confirmed().exclude(told=admin))
    if not news or why_unreachable(admin, in_emergency=False) or working_time(admin, policy).next_working(now) > now:
        return
    if admin.facts.filter(fact_type=Fact.Type.SELF_REVIEW, occurred_at__gt=now - BETWEEN_NOTICES).exists():
        return
    with translation.override(admin.language):
        lines = [
            _("I checked my own work, and something is stuck:"),
            *(f"· {sentence}" for sentence in findings.sentences(news)),
            _("The health page in the console has more. I will not write about these again."),
        ]
        chat.say(_write_fact(news, told=admin), "\n".join(lines))
    admin.findings.add(*news)


def _write_fact(listed: list[Finding], told: Person | None = None) -> Fact:
    counts = Counter(finding.kind for finding in listed)
    return write_fact(Fact.Type.SELF_REVIEW, source=NAME, person=told, content=counts)
