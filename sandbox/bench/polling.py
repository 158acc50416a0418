"""Polling each kind of tracker when nothing in it has changed."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.core.management import CommandError
from django.db import connection
from django.test import override_settings
from django.utils import timezone

from facts.models import Fact, Source, TrackerColumns
from facts.sources.polling import poll
from people.models import ChannelBinding, Person
from sandbox.bench.figures import figure
from sandbox.feishu import FeishuStandIn
from sandbox.gitlab import GitLabStandIn

OWNERS = [f"owner{number}" for number in range(20)]
MOST_QUERIES_A_PAGE = 5


@dataclass(frozen=True)
class Polled:
    queries: int
    seconds: float


def polling(rows: int) -> Iterator[str]:
    """As many open items in each tracker as the company has people. None is near its date."""
    with FeishuStandIn() as feishu, GitLabStandIn() as gitlab, pointed_at(feishu, gitlab):
        add_owners()
        for kind, (fill, page_size) in TRACKERS.items():
            source = fill(feishu, gitlab, rows)
            first, again, pages = measure(source), measure(source, is_unchanged=True), math.ceil(rows / page_size)
            yield figure(
                f"{kind}, {rows:,} unchanged items",
                f"{again.queries} queries for {pages} pages, {again.seconds:.1f} s",
                f"{first.queries:,} queries and {first.seconds:.0f} s to store them at first",
                f"at most {MOST_QUERIES_A_PAGE} queries a page",
                again.queries <= MOST_QUERIES_A_PAGE * pages,
            )


def pointed_at(feishu: FeishuStandIn, gitlab: GitLabStandIn) -> override_settings:
    return override_settings(
        FEISHU_BASE_URL=feishu.base_url,
        FEISHU_APP_ID=feishu.app_id,
        FEISHU_APP_SECRET=feishu.app_secret,
        FEISHU_EVENTS="off",
        FEISHU_MONTHLY_POLLS=10**9,
        GITLAB_BASE_URL=gitlab.base_url,
        GITLAB_TOKEN=gitlab.token,
    )


def add_owners() -> None:
    Person.objects.bulk_create(Person(pk=each, display_name=each, external_ids={"gitlab": each}) for each in OWNERS)
    ChannelBinding.objects.bulk_create(ChannelBinding(person_id=each, channel_id=f"ou_{each}") for each in OWNERS)


def measure(source: Source, is_unchanged: bool = False) -> Polled:
    queries = 0

    def count(execute: Callable[..., Any], *statement: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*statement)

    source.refresh_from_db()
    facts, started = Fact.objects.count(), time.perf_counter()
    with connection.execute_wrapper(count):
        poll(source)
    seconds = time.perf_counter() - started
    source.refresh_from_db()
    if not source.is_fresh or (Fact.objects.count() == facts) != is_unchanged:
        raise CommandError(f"The poll did not go as planned, so its figure would mean nothing. {source.last_error}")
    return Polled(queries, seconds)


def _work(rows: int) -> Iterator[tuple[int, str]]:
    return ((number, OWNERS[number % len(OWNERS)]) for number in range(1, rows + 1))


def _task_list(feishu: FeishuStandIn, gitlab: GitLabStandIn, rows: int) -> Source:
    due = timezone.localdate() + timedelta(days=30)
    for number, owner in _work(rows):
        feishu.tasks.add_task("Tasks", f"Task {number}", f"ou_{owner}", due=due)
    return Source.objects.create(name="Tasks", kind=Source.Kind.TASK_LIST, address=feishu.tasks.add_list("Tasks"))


def _bitable(feishu: FeishuStandIn, gitlab: GitLabStandIn, rows: int) -> Source:
    table = feishu.bitable.add_table({"title": "text", "owner": "people", "due": "date", "status": "checkbox"})
    due = timezone.localdate() + timedelta(days=30)
    for number, owner in _work(rows):
        table.add({"title": f"Row {number}", "owner": [f"ou_{owner}"], "due": due})
    source = Source.objects.create(name="Rows", kind=Source.Kind.BITABLE, address=table.link)
    TrackerColumns.objects.create(source=source, **{name: name for name in table.columns})
    return source


def _approvals(feishu: FeishuStandIn, gitlab: GitLabStandIn, rows: int) -> Source:
    # The first poll reads each request, far faster than Feishu would allow or answer.
    feishu.lift_rate_limits()
    feishu.approvals.add_form("EXPENSES", "Expenses")
    for number, owner in _work(rows):
        feishu.approvals.submit("EXPENSES", f"R{number}", f"ou_{OWNERS[0]}", f"ou_{owner}")
    return Source.objects.create(name="Expenses", kind=Source.Kind.APPROVAL, address="EXPENSES")


def _gitlab(feishu: FeishuStandIn, gitlab: GitLabStandIn, rows: int) -> Source:
    gitlab.merge_request(1, title="Review", author=OWNERS[0], reviewers=OWNERS[1:3])
    gitlab.pipeline(1, "failed", OWNERS[0])
    for number, owner in _work(rows - 2):
        gitlab.issue(number, title=f"Issue {number}", assignees=[owner])
    return Source.objects.create(name="Issues", kind=Source.Kind.GITLAB, address=gitlab.path)


# How to fill each, and how many rows its service gives in a page.
TRACKERS: dict[str, tuple[Callable[[FeishuStandIn, GitLabStandIn, int], Source], int]] = {
    "Task list": (_task_list, 100),
    "Bitable": (_bitable, 500),
    "Approvals": (_approvals, 200),
    "GitLab": (_gitlab, 100),
}
