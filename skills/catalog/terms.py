"""Cutting text into the terms that search compares."""

import re
import unicodedata
from itertools import pairwise

RUNS = re.compile(r"[\u3400-\u9fff]+|[a-z0-9]+")


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def terms(text: str) -> list[str]:
    found = []
    for run in RUNS.findall(plain(text)):
        found += [run] if run.isascii() else [*run, *map("".join, pairwise(run))]
    return found
