import logging

from celery import shared_task

from operations.audit import self_review
from operations.retention import remove_expired

log = logging.getLogger(__name__)


@shared_task(name="qinghai.audit")
def audit() -> None:
    self_review()


@shared_task(name="qinghai.retention")
def retention() -> None:
    log.info("Retention removed the text of: %s", remove_expired())
