"""The scan, and the evaluation of what it and the sources find."""

from celery import shared_task
from django.db.models import QuerySet

from concerns.core import take_news
from concerns.foresight import heed_news
from concerns.scan import scan as scan_everything
from facts import inbox
from facts.items import emergencies
from facts.models import Fact, InboxEntry
from stages.heartbeats import beat
from stages.queued_sqlite3.turns import giving_way
from stages.registry import stage

NEWS = (Fact.Type.ITEM, Fact.Type.ACTIVITY, Fact.Type.SCHEDULE_TRIGGER, Fact.Type.ABSENCE_DETECTION)


@shared_task(name="qinghai.scan")
def scan() -> None:
    with giving_way():
        scan_everything()
    beat("scan")


def _news() -> QuerySet[InboxEntry]:
    return InboxEntry.objects.filter(fact__fact_type__in=NEWS)


@stage("facts", _news, batch=25, urgent_if=emergencies("fact__item"))
def evaluate(entries: list[InboxEntry]) -> None:
    with inbox.counting_failures(entries):
        facts = take_news(entries)
        if changed := {fact.item_id for fact in facts if fact.fact_type == Fact.Type.ITEM}:
            heed_news(changed)
