"""The short form of the fault trial. `qinghai faults` runs the long one; see docs/benchmarks.md."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from sandbox.faults import trial
from sandbox.faults.plans import SHORT
from sandbox.servers import are_installed

MUST_HAVE_HAPPENED = ["matters escalated", "events redelivered", "sends spoiled", "sends cut short by a crash"]


@pytest.mark.faults
@pytest.mark.skipif(not (are_installed() or os.environ.get("CI")), reason="needs PostgreSQL and redis-server")
def test_crashes_lose_nothing_repeat_nothing_and_break_no_rule(tmp_path_factory):
    # Side by side, because each spends much of its time waiting out leases and time-outs.
    with ThreadPoolExecutor() as pool:
        running = {name: pool.submit(trial.run, plan, tmp_path_factory.mktemp(name), 1) for name, plan in SHORT.items()}
    for name, result in ((name, future.result()) for name, future in running.items()):
        assert {kind: breaches for kind, breaches in result.breaches.items() if breaches} == {}, name
        assert all(result.figures[figure] for figure in MUST_HAVE_HAPPENED), (name, result.figures)
