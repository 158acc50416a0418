"""The scan."""

from celery import shared_task

from concerns.scan import scan as scan_items
from stages.heartbeats import beat
from stages.queued_sqlite3.turns import giving_way


@shared_task(name="qinghai.scan")
def scan() -> None:
    with giving_way():
        scan_items()
    beat("scan")
