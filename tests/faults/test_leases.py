from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import OperationalError

from people.models import Change
from stages import leases
from stages.models import Lease
from stages.registry import stages

PROMISE = timedelta(seconds=30)
SWEEP = timedelta(seconds=5)


@pytest.fixture
def clock(db, time_machine):
    time_machine.move_to(0, tick=False)
    Change.objects.create()
    return time_machine


def worker(handle=lambda row: None):
    return replace(stages()["changes"], handle=handle)


def test_a_row_stays_with_a_living_worker_and_leaves_a_dead_one_in_time(clock):
    taken = []

    def an_hour_long_call(row):
        claim = row[0].due_at
        for _ in range(6):
            clock.shift(timedelta(minutes=10))
            leases.renew(older_than=0)
            taken.append(worker().step())
        assert Change.objects.get().due_at == claim
        clock.shift(PROMISE - SWEEP)
        taken.append(worker().step())

    worker(an_hour_long_call).step()
    assert taken == [False] * 6 + [True]
    assert not Lease.objects.exists()


@pytest.mark.parametrize(("error", "is_back"), [(OperationalError, True), (KeyError, False)])
def test_a_row_that_lost_the_database_is_back_sooner_than_one_that_failed(clock, error, is_back):
    def fail(row):
        raise error

    with pytest.raises(error):
        worker(fail).step()
    clock.shift(PROMISE - SWEEP)
    assert worker().step() == is_back
