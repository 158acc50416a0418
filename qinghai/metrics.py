"""Metrics for Prometheus. All are read from the database, so any web process gives the whole install's figures."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import Count, Min, QuerySet, Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_GET
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from concerns.models import Concern
from connectors import llm
from connectors.feishu import credentials
from connectors.feishu.usage import calls_this_month
from connectors.models import ModelCall
from facts.models import Fact, InboxEntry, Source
from outreach.models import Message
from people.models import Policy
from skills.models import Run
from stages.models import Heartbeat
from stages.registry import stages


@require_GET
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.QINGHAI_METRICS_TOKEN:
        return JsonResponse({"detail": "This route is off unless QINGHAI_METRICS_TOKEN is set."}, status=404)
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.QINGHAI_METRICS_TOKEN}"):
        detail = "Send QINGHAI_METRICS_TOKEN as `Authorization: Bearer TOKEN`."
        return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Figures()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class Figures(Collector):
    """Totals only: no label names a person or a matter."""

    def collect(self) -> Iterator[Metric]:
        yield from _work()
        yield from _records()
        yield from _spending()


def _work() -> Iterator[Metric]:
    waiting = {
        name: stage.free_rows(timezone.now()).aggregate(rows=Count("pk"), oldest=Min(stage.due))
        for name, stage in stages().items()
    }
    due = [(name, each["rows"]) for name, each in waiting.items()]
    lags = [(name, _age(each["oldest"])) for name, each in waiting.items()]
    yield _gauge("stage_due_rows", "Rows that are due and wait for a worker.", ["stage"], due)
    yield _gauge("stage_lag_seconds", "How long the oldest of them has been due.", ["stage"], lags)
    beats = Heartbeat.objects.all()
    ages = [(beat.name, _age(beat.seen_at)) for beat in beats if beat.name != credentials.NAME]
    yield _gauge("heartbeat_age_seconds", "Time since a part last gave a sign of life.", ["part"], ages)
    yield _gauge("heartbeat_up", "Whether that sign was good.", ["part"], beats.values_list("name", "is_up"))
    given_up = InboxEntry.objects.filter(due_at=None).count()
    yield _gauge("facts_given_up", "Events and messages that wait for an admin.", [], [(given_up,)])
    stale = sum(not source.is_fresh for source in Source.objects.filter(is_enabled=True))
    yield _gauge("sources_stale", "Sources that are on and whose polls fail or are late.", [], [(stale,)])
    now = Policy.current().mode
    yield _gauge("mode", "1 for the company's mode.", ["mode"], [(mode, mode == now) for mode in Policy.Mode.values])


def _records() -> Iterator[Metric]:
    yield _counted("facts", "Facts on record.", Fact.objects.all(), "fact_type")
    yield _counted("concerns", "Concerns on record.", Concern.objects.all(), "state")
    yield _counted("messages", "Messages in the outbox, sent ones included.", Message.objects.all(), "lane", "status")
    yield _counted("skill_runs", "Calls of skills.", Run.objects.all(), "status")


def _spending() -> Iterator[Metric]:
    yield _counted("model_calls", "Calls to the model.", ModelCall.objects.all(), "outcome")
    spent = ModelCall.objects.aggregate(spent=Sum("duration"))["spent"]
    yield _gauge("model_seconds", "Time spent in those calls.", [], [(spent.total_seconds() if spent else 0,)])
    yield _gauge("model_tokens_today", "Tokens spent of today's budget.", [], [(llm.tokens_today(),)])
    calls = [("polling", calls_this_month(is_polling=True)), ("other", calls_this_month(is_polling=False))]
    yield _gauge("feishu_calls_this_month", "Calls to Feishu.", ["kind"], calls)


def _age(moment: datetime | None) -> float:
    return max(0.0, (timezone.now() - moment).total_seconds()) if moment else 0.0


def _counted(name: str, meaning: str, rows: QuerySet[Any], *labels: str) -> Metric:
    return _gauge(name, meaning, labels, rows.order_by().values_list(*labels).annotate(Count("pk")))


def _gauge(name: str, meaning: str, labels: Sequence[str], samples: Iterable[Sequence[Any]]) -> Metric:
    """Each sample is the values of its labels, and then its own."""
    family = GaugeMetricFamily(f"qinghai_{name}", meaning, labels=labels)
    for *values, value in samples:
        family.add_metric(values, float(value))
    return family
