from celery import shared_task

from skills.machines import link, reports


@shared_task(name=link.REPORT_TASK)
def take_reports() -> None:
    reports.take_reports()
