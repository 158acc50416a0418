from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from concerns.reasons import Reason
from facts.models import WorkItem
from people.models import Policy
from people.worktime import WorkingTime


@dataclass(frozen=True)
class Signal:
    topic: Reason
    late_since: datetime


@dataclass(frozen=True)
class NoSignal:
    reason: Reason
    # When time alone will change this. None if only news can.
    until: datetime | None = None


Verdict = Signal | NoSignal


@dataclass(frozen=True)
class Detector:
    """One rule for noticing that a work item needs attention."""

    # The policy's field that switches it on.
    switch: str
    applies: Callable[[WorkItem], bool]
    # Given the owner's working time and the moment. It must not read the database or the clock.
    detect: Callable[[WorkItem, Policy, WorkingTime, datetime], Verdict]
    # A first cut for the database to make. `detect` must find all that it leaves out to be NOT_DUE.
    candidates: Callable[[Policy, datetime], Q]
