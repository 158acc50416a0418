"""Benchmarks. Each is given an empty database and a number of people, and yields the lines of its report."""

from collections.abc import Callable, Iterator

from sandbox.bench.pages import pages
from sandbox.bench.routing import routing

BENCHMARKS: dict[str, Callable[[int], Iterator[str]]] = {"pages": pages, "routing": routing}
