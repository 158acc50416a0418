"""Letting time pass: on the `world` fixture's clock, or on the real one for another process."""

import time
from datetime import timedelta

from django.utils import timezone

PATIENCE = 120


def wait(world, **span):
    world.run_until(timezone.now() + timedelta(**span))


def eventually(look):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found
