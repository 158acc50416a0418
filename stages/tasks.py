"""Celery tasks are nudges. They carry no data, so one that is lost or repeated changes nothing."""

from celery import shared_task

from stages import runner
from stages.heartbeats import beat


@shared_task(name="qinghai.sweep")
def sweep(scheduled: bool = False) -> None:
    if scheduled:
        beat("scheduler")
    runner.work(runner.hand_out())


@shared_task(name="qinghai.work")
def work(name: str | None) -> None:
    runner.work(name)
