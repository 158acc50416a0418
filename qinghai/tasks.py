"""Facts that no one layer can take by itself."""

from django.db.models import Q

from facts import inbox
from facts.models import Fact, InboxEntry
from operations import findings
from qinghai.router import route
from stages.registry import stage
from stages.stage import ON_FAILURE

ON_FAILURE.append(lambda row: findings.note(findings.Kind.FAILING_ROW, [f"{row._meta.label} #{row.pk}"]))


@stage("events", lambda: InboxEntry.objects.filter(fact__fact_type=Fact.Type.EVENT))
def interpret_events(entries: list[InboxEntry]) -> None:
    with inbox.counting_failures(entries):
        route(entries[0].fact)


@stage(
    "facts",
    lambda: InboxEntry.objects.exclude(fact__fact_type__in=[Fact.Type.MESSAGE, Fact.Type.EVENT]),
    urgent_if=Q(fact__item__kind="incident", fact__item__priority="critical"),
)
def route_facts(entries: list[InboxEntry]) -> None:
    with inbox.counting_failures(entries):
        route(entries[0].fact)
