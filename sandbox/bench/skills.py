"""The size of the first request of a turn, as the model's server receives it, with few skills and with many."""

import json
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import yaml
from django.test import override_settings
from django.utils import timezone

from sandbox.bench.routing import HERE, TUNING, install
from sandbox.feishu import FeishuStandIn
from sandbox.model import ScriptedModel
from sandbox.scenario import Colleague
from sandbox.world import World, world_at

FEW, MANY = 20, 500
MOST_CHARACTERS, MOST_GROWTH = 8000, 1.2
# Long enough that the conversation's memory is full from the fifth request on.
ANSWER = "好的。" * 130


def skills(people: int) -> Iterator[str]:
    texts = [case["text"] for case in yaml.safe_load(TUNING.read_text(encoding="utf-8"))][:30]
    with FeishuStandIn() as standin, world_at(timezone.now(), standin) as world:
        world.people(Colleague(id="asker", name="李雷", department="研发部", skill_role="admin"))
        few, many = (first_requests(world, "asker", installed, texts) for installed in (FEW, MANY))
    for installed, sizes in ((FEW, few), (MANY, many)):
        yield f"{installed} skills and the built-in ones: mean {mean(sizes):,.0f} characters, largest {max(sizes):,}"
    growth = max(large / small for small, large in zip(few, many, strict=True))
    holds = max(many) < MOST_CHARACTERS and growth <= MOST_GROWTH
    yield f"The same request grows at most {growth:.2f} times"
    yield f"Target, under {MOST_CHARACTERS:,} and at most {MOST_GROWTH} times: {'holds' if holds else 'missed'}"


def first_requests(world: World, person: str, installed: int, texts: list[str]) -> list[int]:
    """The characters of each whole JSON body, tool definitions and memory included, in a new conversation."""
    headers = yaml.safe_load((HERE / "skills.yaml").read_text(encoding="utf-8"))
    world.run_until(timezone.now() + timedelta(hours=2))
    with TemporaryDirectory() as folder, ScriptedModel(lambda _request: ANSWER) as model:
        copies = [headers[number % len(headers)] for number in range(installed)]
        install([each | {"name": f"{each['name']}_{n}"} for n, each in enumerate(copies)], Path(folder))
        with override_settings(QINGHAI_SKILL_PATHS=[Path(folder)], OPENAI_BASE_URL=model.base_url, QINGHAI_MODEL="any"):
            for text in texts:
                world.say(person, text)
                world.run_until(timezone.now() + timedelta(seconds=5))
    return [len(json.dumps(request.body, ensure_ascii=False)) for request in model.requests]
