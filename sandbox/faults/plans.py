"""How large each trial is, and what it crashes together in each round."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sandbox.faults.deployments import CONNECTION, Layout


@dataclass(frozen=True)
class Plan:
    layout: Layout
    rounds: Sequence[Sequence[str]]
    matters: int = 1000
    # How long people have to answer.
    wait_seconds: float = 30
    has_model: bool = True


EMBEDDED = {"qinghai": ["web", "worker", "scheduler", "listener"]}
# Starting a process is most of what the short form costs.
TWO_PROCESSES = {"first": ["web", "worker", "scheduler"], "second": ["worker", "scheduler", "listener"]}
WORKERS, SCHEDULERS = ["worker 1", "worker 2"], ["scheduler 1", "scheduler 2"]
SIX_PROCESSES = {name: name.split()[:1] for name in ["web", "listener", *WORKERS, *SCHEDULERS]}

_short = partial(Plan, matters=28, wait_seconds=2, has_model=False)
SHORT = {
    "embedded": _short(EMBEDDED, [["qinghai"]]),
    "production": _short(TWO_PROCESSES, [["second", "redis", "postgres"]]),
}
LONG = {
    "embedded": Plan(EMBEDDED, [["qinghai"]] * 4 + [[CONNECTION]]),
    "production": Plan(
        SIX_PROCESSES,
        [
            *(["worker 1"], WORKERS, SCHEDULERS, ["listener"], [CONNECTION], ["web"], ["redis"], ["postgres"]),
            [*SIX_PROCESSES, "redis", "postgres"],
        ],
    ),
}
