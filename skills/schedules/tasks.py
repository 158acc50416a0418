from celery import shared_task

from skills.schedules.firing import fire
from skills.schedules.keeping import TASK


@shared_task(name=TASK)
def run_schedule(schedule_id: int) -> None:
    fire(schedule_id)
