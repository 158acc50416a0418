"""Benchmarks. Each is given an empty database and a number of people, and yields the lines of its report."""

from collections.abc import Callable, Iterator

from sandbox.bench.pages import pages

BENCHMARKS: dict[str, Callable[[int], Iterator[str]]] = {"pages": pages}
