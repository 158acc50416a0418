"""A scan with nothing new, beside reading the same items once, and again at ten times the size."""

import gc
import json
import os
import subprocess
import timeit
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

import psutil
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from concerns.lifecycle import open_concerns
from concerns.models import Decision
from concerns.scan import scan
from connectors.models import ModelCall
from facts.models import WorkItem
from sandbox.bench.figures import figure, mb, ms
from sandbox.bench.open_work import fill_open_work
from sandbox.model import ScriptedModel
from sandbox.servers import QINGHAI

RUNS = 5
MOST_BYTES = 500e6


@dataclass(frozen=True)
class Scanned:
    seconds: float
    queries: int
    model_calls: int
    peak_bytes: int


def scanning(people: int) -> Iterator[str]:
    small = yield from _at_size(people)
    reading = _timed(lambda: list(WorkItem.objects.order_by().values_list()))
    yield figure(
        "Scan",
        f"{ms(small.seconds)}, {small.seconds / reading:.2f} times",
        f"{ms(reading)} to list the items' columns",
        "at most 1 time",
        small.seconds <= reading,
    )
    call_command("flush", interactive=False)
    large = yield from _at_size(10 * people)
    growth = large.seconds / small.seconds
    yield figure(
        "Scan at ten times",
        f"{ms(large.seconds)}, {growth:.1f} times",
        ms(small.seconds),
        "at most 12 times",
        growth <= 12,
    )
    yield figure(
        "Peak memory at ten times",
        mb(large.peak_bytes),
        mb(small.peak_bytes),
        "under 500 MB",
        large.peak_bytes < MOST_BYTES,
    )
    yield figure(
        "Queries at ten times", str(large.queries), str(small.queries), "the same", large.queries == small.queries
    )
    calls = small.model_calls + large.model_calls
    yield figure("Model calls", str(calls), "none", "none", not calls)


def _at_size(people: int) -> Generator[str, None, Scanned]:
    """The scan has a process of its own, so that the memory is not that of filling the database."""
    fill_open_work(people)
    yield f"{people} people, {WorkItem.objects.count()} open items and {open_concerns().count()} open concerns"
    with ScriptedModel() as model:
        variables = {"OPENAI_BASE_URL": model.base_url, "OPENAI_API_KEY": "scripted", "QINGHAI_MODEL": "scripted"}
        code = f"from {__name__} import report; report()"
        command = [*QINGHAI, "shell", "--no-imports", "--command", code]
        printed = subprocess.check_output(command, env=os.environ | variables)
    return Scanned(**json.loads(printed))


def report() -> None:
    decisions = Decision.objects.count()
    with CaptureQueriesContext(connection) as queries:
        found = scan()
    count, seconds = len(queries), _timed(scan)
    if found or Decision.objects.count() != decisions:
        raise CommandError("The scan found something new, so its time would mean nothing.")
    print(json.dumps(asdict(Scanned(seconds, count, ModelCall.objects.count(), _peak_bytes()))))


def _timed(work: Callable[[], object]) -> float:
    return median(timeit.repeat(work, gc.enable, repeat=RUNS, number=1))


def _peak_bytes() -> int:
    # Linux's ru_maxrss would start from what the parent process held.
    with suppress(FileNotFoundError):
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
    memory = psutil.Process().memory_info()
    return int(getattr(memory, "peak_wset", memory.rss))
