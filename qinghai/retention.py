"""The daily removal of what the retention settings no longer allow us to keep."""

import logging

from console.retention.expiry import remove_expired
from qinghai.celery import app

log = logging.getLogger(__name__)


@app.task(name="qinghai.retention")
def retention() -> None:
    log.info("Retention removed the text of: %s", remove_expired())
