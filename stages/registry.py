"""Each app declares its stages in its own `tasks.py`. This keeps the list, and says which have work."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from typing import Any

from celery import Task, current_app, shared_task
from django.apps import apps
from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django.utils.module_loading import autodiscover_modules

from stages.nudges import ORDINARY_QUEUE, URGENT_QUEUE
from stages.stage import Stage

Handler = Callable[[list[Any]], None]

_stages: dict[str, Stage] = {}
_tasks: dict[str, "Task[..., None]"] = {}


def stage(
    name: str, rows: Callable[[], QuerySet[Any]], *, urgent_if: Q | None = None, **options: Any
) -> Callable[[Handler], Handler]:
    """Make the function a stage, and a Celery task of the same dotted name that works off whatever rows are due.

    The rows that match `urgent_if` also get a twin of the stage, so that they never stand in line behind the others.
    """

    def declare(handle: Handler) -> Handler:
        ordinary, task = Stage(rows, handle, **options), f"{handle.__module__}.{handle.__name__}"
        if urgent_if:
            twin = replace(ordinary, rows=lambda: rows().filter(urgent_if), batch=1, is_urgent=True)
            _add(f"{name}_urgent", twin, f"{task}_urgent")
        _add(name, ordinary, task)
        return handle

    return declare


def _add(name: str, new: Stage, task: str) -> None:
    def work_off() -> None:
        current_app.tasks["qinghai.work"](name)

    _stages[name], _tasks[name] = new, shared_task(name=task)(work_off)


@cache
def stages() -> dict[str, Stage]:
    """In the order of the installed apps, and within an app as declared."""
    autodiscover_modules("tasks")
    labels = [app.name for app in apps.get_app_configs()]
    return dict(sorted(_stages.items(), key=lambda each: labels.index(each[1].handle.__module__.partition(".")[0])))


def call(name: str) -> None:
    _tasks[name].apply_async(queue=URGENT_QUEUE if _stages[name].is_urgent else ORDINARY_QUEUE)


def maybe_due() -> list[str]:
    """The stages whose tables have anything due. It takes one query, and at rest finds none."""
    has_any = _ask_each_table("EXISTS(SELECT 1 FROM {table} WHERE {due} <= %s)")
    return [name for name, each in stages().items() if has_any[each.column]]


def due_stages() -> list[str]:
    return [name for name in maybe_due() if stages()[name].has_work()]


def next_due() -> datetime | None:
    """The first moment after now at which a row falls due."""
    found = _ask_each_table("(SELECT MIN({due}) FROM {table} WHERE {due} > %s)").values()
    # SQLite has no type for times, and gives text in UTC.
    moments = [parse_datetime(f"{each}Z") if isinstance(each, str) else each for each in found]
    return min((each.astimezone(UTC) for each in moments if each), default=None)


def _ask_each_table(question: str) -> dict[tuple[str, str], Any]:
    columns, quote = list(dict.fromkeys(each.column for each in stages().values())), connection.ops.quote_name
    questions = [question.format(table=quote(table), due=quote(due)) for table, due in columns]
    with connection.cursor() as cursor:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        cursor.execute(f"SELECT {', '.join(questions)}", [now] * len(questions))
        return dict(zip(columns, cursor.fetchone(), strict=True))
