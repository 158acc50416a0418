"""A month of Feishu calls on a virtual clock, for a company with ten sources and always a hundred late tasks."""

from collections import deque
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import count

from django.conf import settings
from django.core.management import CommandError

from concerns.models import Intent
from connectors.feishu.usage import FREE_PLAN, calls_this_month
from facts.models import Source, TrackerColumns
from people.models import Person
from sandbox.bench.figures import figure
from sandbox.feishu import FeishuStandIn
from sandbox.feishu.tasks import Task
from sandbox.scenario import BEIJING
from sandbox.world import world_at

Kind = Source.Kind

START, DAYS = datetime(2026, 3, 1, 0, 0, tzinfo=BEIJING), 31
MOST_PEOPLE, TEAM = 300, 10
LISTS = ("Product", "Sales", "Operations")
COLUMNS: dict[str, str | list[str]] = {"title": "text", "owner": "people", "due": "date", "status": "checkbox"}


def quota(people: int) -> Iterator[str]:
    """Nobody answers a card. Each weekday the oldest twentieth of the late tasks are done, and as many fall due."""
    people = min(people, MOST_PEOPLE)
    with FeishuStandIn() as feishu, world_at(START, feishu) as world:
        feishu.lift_rate_limits()
        staff = _add_people(feishu, people)
        world.settle()
        _add_sources(feishu, staff)
        new_tasks = _tasks(feishu, staff)
        late = deque(_due(next(new_tasks), START.date() - timedelta(days=2)) for _ in range(people // 3))
        world.policy(mode="live")
        waits, days_failing = list[int](), 0
        for day in (START + timedelta(days=number) for number in range(DAYS)):
            for _ in range(max(1, len(late) // 20) if day.weekday() < 5 else 0):
                late.popleft().complete()
                late.append(_due(next(new_tasks), day.date()))
            world.run_until(day + timedelta(hours=23, minutes=59))
            sources = list(Source.objects.all())
            days_failing += not all(each.is_fresh for each in sources)
            waits += [each.interval // timedelta(minutes=1) for each in sources if each.kind == Kind.TASK_LIST]
        polls, others = calls_this_month(is_polling=True), calls_this_month(is_polling=False)
        if not (asks := Intent.objects.filter(kind=Intent.Kind.ASK, sent_at__isnull=False).count()):
            raise CommandError("Nobody was asked anything, so the figures would mean nothing.")
    budget = settings.FEISHU_MONTHLY_POLLS
    yield figure(
        f"Polls in {DAYS} days, {people} people, {len(sources)} sources, {len(late)} late tasks",
        f"{polls:,} calls",
        f"a source was failing on {days_failing} days; task lists were polled every {min(waits)} to {max(waits)} min",
        f"under {budget:,}",
        polls < budget and not days_failing,
    )
    yield figure(
        "With messages and cards",
        f"{polls + others:,} calls",
        f"{asks} questions, each left unanswered to the top of its ladder",
        f"under the free plan's {FREE_PLAN:,}",
        polls + others < FREE_PLAN,
    )


def _add_people(feishu: FeishuStandIn, people: int) -> list[str]:
    """Teams of ten under one boss. Returns the open_ids of those who lead nobody."""
    feishu.directory.put_user("ou_boss", "Boss")
    for number in range(people - 1):
        team, lead = f"od-{number // TEAM}", f"ou_{number - number % TEAM}"
        if number % TEAM == 0:
            feishu.directory.put_department(team, f"Team {number // TEAM}", leader=lead)
        feishu.directory.put_user(f"ou_{number}", f"Person {number}", team, leader=lead if number % TEAM else "ou_boss")
    Source.objects.create(name="Directory", kind=Kind.DIRECTORY, poll_minutes=24 * 60)
    return [f"ou_{number}" for number in range(people - 1) if number % TEAM]


def _add_sources(feishu: FeishuStandIn, staff: list[str]) -> None:
    Person.objects.filter(report_to=None).update(org_level=Person.OrgLevel.BOSS)
    Source.objects.create(name="Leave", kind=Kind.LEAVE)
    feishu.groups.add("oc_everyone")
    Source.objects.create(name="Chat", kind=Kind.CHAT, address="oc_everyone")
    for name in LISTS:
        Source.objects.create(name=name, kind=Kind.TASK_LIST, address=feishu.tasks.add_list(name))
    for name in ("Expenses", "Purchases"):
        feishu.approvals.add_form(name, name)
        Source.objects.create(name=name, kind=Kind.APPROVAL, address=name)
    for name in ("Roadmap", "Hiring"):
        table = feishu.bitable.add_table(COLUMNS, base=f"bas{name}")
        for owner in staff[:20]:
            table.add({"title": f"{name} of {owner}", "owner": [owner], "due": START.date() + timedelta(days=90)})
        source = Source.objects.create(name=name, kind=Kind.BITABLE, address=table.link)
        TrackerColumns.objects.create(source=source, **{column: column for column in table.columns})


def _tasks(feishu: FeishuStandIn, staff: list[str]) -> Iterator[Task]:
    for number in count():
        yield feishu.tasks.add_task(LISTS[number % len(LISTS)], f"Task {number}", staff[number % len(staff)])


def _due(task: Task, day: date) -> Task:
    task.due = day
    return task
