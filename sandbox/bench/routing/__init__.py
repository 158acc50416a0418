"""How often the shortlist holds the right skill, on model-labelled requests worded unlike the descriptions.

Tune nothing on the held-out set. The weights and the word list were fitted to the other two, and the word list was
written with these 60 skills in view, so it helps less on other subjects. The agent can search again in its own words;
how much that recovers is not measured.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
import yaml
from django.test import override_settings

from skills.catalog import meaning, registry
from skills.catalog.search import is_clear_match, shortlist
from skills.catalog.skill import RoutingHints, Skill

HERE = Path(__file__).parent
TUNING, OBLIQUE, HELD_OUT = HERE / "tuning.yaml", HERE / "oblique.yaml", HERE / "held_out.yaml"
MANY = 500


def routing(people: int) -> Iterator[str]:
    with TemporaryDirectory() as nowhere, override_settings(QINGHAI_SEARCH_MODEL=Path(nowhere)):
        yield "By words alone"
        yield from _report()
    if meaning.is_installed():
        yield "By words and meaning"
        yield from _report()
    else:
        yield "To measure the search by meaning too, run qinghai fetch_model"


def _report() -> Iterator[str]:
    yield from _speed()
    for cases_file in (TUNING, OBLIQUE, HELD_OUT):
        yield from score(cases_file)


def score(cases_file: Path) -> Iterator[str]:
    cases = _read(cases_file)
    with TemporaryDirectory() as folder:
        company = install(_read(HERE / "skills.yaml"), Path(folder))
    builtins = registry.read_folder(registry.BUILTIN, "builtin").skills
    yield f"{cases_file.name}: {len(cases)} requests over {len(company)} skills and {len(builtins)} built-in ones"
    strict = {skill.name: skill for skill in company if skill.hints.requires_primary_marker}
    barred = sum(not is_clear_match(case["text"], strict[case["skill"]]) for case in cases if case["skill"] in strict)
    yield f"  {barred} lack the marker that their skill requires, and must be missed with routing_hints"
    bare = [replace(skill, hints=RoutingHints()) for skill in company]
    for label, skills in (("with routing_hints", company), ("without routing_hints", bare)):
        _warm_up(builtins + skills)
        lists = [[skill.name for skill in shortlist(case["text"], builtins + skills)] for case in cases]
        five = sum(case["skill"] in names for case, names in zip(cases, lists, strict=True))
        first = sum([case["skill"]] == names[:1] for case, names in zip(cases, lists, strict=True))
        yield f"  {label}: first five {five / len(cases):.0%}, first place {first / len(cases):.0%}"


def _speed() -> Iterator[str]:
    texts = [case["text"] for case in _read(TUNING)]
    # Each is worded differently, or the model would read it only once.
    headers = [
        header | {"name": f"skill_{n}", "description": f"{header['description']} {n}"}
        for n, header in zip(range(MANY), cycle(_read(HERE / "skills.yaml")))
    ]
    memory = psutil.Process().memory_info().rss
    with TemporaryDirectory() as folder:
        start = time.process_time()
        skills = install(headers, Path(folder))
        _warm_up(skills)
        warm = time.process_time()
        for _text in texts:
            registry.read_folder(Path(folder), "folder")
        read = time.process_time()
    for text in texts:
        shortlist(text, skills)
    done = time.process_time()
    yield f"{MANY} skills, processor time: {warm - start:.1f} s to write, read and search them the first time"
    yield f"  then {(read - warm) / len(texts) * 1000:.0f} ms to look for changes"
    yield f"  and {(done - read) / len(texts) * 1000:.0f} ms for a shortlist"
    yield f"  in {(psutil.Process().memory_info().rss - memory) / 1e6:.0f} MB more resident memory"


def _warm_up(skills: list[Skill]) -> None:
    """A search would not wait for the model to read so many."""
    if meaning.is_installed():
        meaning.measure("", skills)
    shortlist("", skills)


def install(headers: list[dict[str, Any]], root: Path) -> list[Skill]:
    for header in headers:
        (root / header["name"]).mkdir()
        text = yaml.safe_dump(header, allow_unicode=True)
        (root / header["name"] / "skill.md").write_text(f"---\n{text}---\n", encoding="utf-8")
    found = registry.read_folder(root, "folder")
    if found.problems:
        raise ValueError(found.problems)
    return found.skills


def _read(file: Path) -> list[dict[str, Any]]:
    return list(yaml.safe_load(file.read_text(encoding="utf-8")))
