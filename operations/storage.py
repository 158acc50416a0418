"""Whether anything can still be stored. A database on a full disk goes on answering reads."""

import shutil
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone
from django.utils.translation import gettext as _

from stages.leases import TERM
from stages.models import Lease

MEGABYTE = 1000 * 1000
FULL, LOW = MEGABYTE, 200 * MEGABYTE
# A lease on no row, which is a write that nothing else reads.
PROBE: dict[str, Any] = {"queue": "storage", "row": 0}


def folder() -> Path:
    """PostgreSQL's own disk cannot be seen from here, and shows only when a write fails."""
    is_embedded = connection.vendor == "sqlite"
    return Path(connection.settings_dict["NAME"]).resolve().parent if is_embedded else Path(settings.QINGHAI_HOME)


def free_bytes() -> int:
    return shutil.disk_usage(folder()).free


def low_space_warning() -> str:
    if (free := free_bytes()) >= LOW:
        return ""
    words = _("The disk of %(folder)s has only %(free)s MB left. When it is full, nothing can be stored or sent.")
    return words % {"folder": folder(), "free": free // MEGABYTE}


def why_unwritable(at_once: bool = False) -> str:
    """Empty if all is well. Unless `at_once`, a write that worked in the last few seconds is taken on trust."""
    if free_bytes() < FULL:
        return "the disk is full"
    now = timezone.now()
    try:
        if at_once or not Lease.objects.filter(**PROBE, until__range=(now, now + TERM)).exists():
            Lease.objects.update_or_create(**PROBE, defaults={"until": now + TERM})
    except DatabaseError as error:
        return cause_of(error)
    return ""


def cause_of(error: Exception) -> str:
    """In words that are safe to show without a login. The driver's own may name a host or a user."""
    said = str(error).lower()
    if "disk" in said or "no space" in said:
        return "the disk is full or failing"
    if "lock" in said:
        return "the database is locked"
    return "the database is read-only" if "read-only" in said or "readonly" in said else "the database is not ready"
