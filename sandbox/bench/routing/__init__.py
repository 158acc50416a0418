"""How often the shortlist holds the right skill, on model-labelled requests worded unlike the descriptions."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from skills.catalog import registry
from skills.catalog.search import shortlist
from skills.catalog.skill import RoutingHints, Skill

HERE = Path(__file__).parent
TUNING, HELD_OUT = HERE / "tuning.yaml", HERE / "held_out.yaml"
MANY = 500


def routing(people: int) -> Iterator[str]:
    yield from score(TUNING)
    yield from score(HELD_OUT)
    yield from _speed()


def score(cases_file: Path) -> Iterator[str]:
    cases = _read(cases_file)
    with TemporaryDirectory() as folder:
        company = install(_read(HERE / "skills.yaml"), Path(folder))
    builtins = registry.read_folder(registry.BUILTIN, "builtin").skills
    yield f"{cases_file.name}: {len(cases)} requests over {len(company)} skills and {len(builtins)} built-in ones"
    bare = [replace(skill, hints=RoutingHints()) for skill in company]
    for label, skills in (("with routing_hints", company), ("without routing_hints", bare)):
        lists = [[skill.name for skill in shortlist(case["text"], builtins + skills)] for case in cases]
        five = sum(case["skill"] in names for case, names in zip(cases, lists, strict=True))
        first = sum([case["skill"]] == names[:1] for case, names in zip(cases, lists, strict=True))
        yield f"  {label}: first five {five / len(cases):.0%}, first place {first / len(cases):.0%}"


def _speed() -> Iterator[str]:
    headers = _read(HERE / "skills.yaml")
    texts = [case["text"] for case in _read(TUNING)]
    with TemporaryDirectory() as folder:
        start = time.process_time()
        skills = install([{**headers[n % len(headers)], "name": f"skill_{n}"} for n in range(MANY)], Path(folder))
        shortlist(texts[0], skills)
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
