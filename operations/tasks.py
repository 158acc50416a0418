import logging

from celery import shared_task

from operations import findings
from operations.audit import self_review
from operations.retention import remove_expired
from stages.stage import ON_FAILURE

log = logging.getLogger(__name__)

ON_FAILURE.append(lambda row: findings.note(findings.Kind.FAILING_ROW, [f"{row._meta.label} #{row.pk}"]))


@shared_task(name="qinghai.audit")
def audit() -> None:
    self_review()


@shared_task(name="qinghai.retention")
def retention() -> None:
    log.info("Retention removed the text of: %s", remove_expired())
