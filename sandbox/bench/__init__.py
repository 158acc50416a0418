"""Benchmarks. Each is given an empty database and a number of people, and yields the lines of its report."""

from collections.abc import Callable, Iterator

from sandbox.bench.burst import burst
from sandbox.bench.emergency import emergency
from sandbox.bench.pages import pages
from sandbox.bench.polling import polling
from sandbox.bench.quota import quota
from sandbox.bench.rest import rest
from sandbox.bench.routing import routing
from sandbox.bench.scanning import scanning
from sandbox.bench.skills import skills
from sandbox.bench.webhooks import webhooks
from sandbox.bench.work_done import gate, rechecks, simulation, statements

BENCHMARKS: dict[str, Callable[[int], Iterator[str]]] = {
    "emergency": emergency,
    "webhooks": webhooks,
    "scan": scanning,
    "polling": polling,
    "quota": quota,
    "burst": burst,
    "statements": statements,
    "rechecks": rechecks,
    "gate": gate,
    "simulate": simulation,
    "rest": rest,
    "pages": pages,
    "routing": routing,
    "skills": skills,
}
