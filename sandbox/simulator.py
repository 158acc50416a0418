"""Playing a scenario, and writing down what people received."""

import json
import logging
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from rest_framework import serializers

from sandbox.feishu import FeishuStandIn
from sandbox.scenario import Scenario, ScenarioError
from sandbox.world import Line, NoSuchButton, World, world_at

log = logging.getLogger(__name__)


def simulate(scenario: Scenario, on_progress: Callable[[datetime], object] = lambda moment: None) -> list[Line]:
    """Play it on the current database, and leave that as it was."""
    with FeishuStandIn() as standin, world_at(scenario.start, standin) as world, transaction.atomic():
        world.on_progress = on_progress
        play(world, scenario)
        lines = world.transcript()
        transaction.set_rollback(True)
    return lines


def play(world: World, scenario: Scenario, before: Callable[[datetime], None] = lambda moment: None) -> None:
    """`before` is told each moment that the clock is about to reach, so that a second story can keep up."""
    where = "people"
    try:
        world.people(*scenario.people)
        where = "policy"
        world.policy(**{"mode": "live", **scenario.policy})
        for event in sorted(scenario.events, key=lambda event: event.at):
            where = f"the event at {event.at:%Y-%m-%d %H:%M}"
            before(event.at)
            try:
                world.play(event)
            except NoSuchButton as error:
                # Trying another policy on the same events is the point, and may well mean that a card never came.
                log.warning("Skipped %s: %s", where, error)
    except (ScenarioError, ValidationError) as error:
        raise ScenarioError(f"{where}: {error}") from None
    except serializers.ValidationError as error:
        raise ScenarioError(f"{where}: {json.dumps(error.detail, ensure_ascii=False)}") from None
    before(scenario.end)
    world.run_until(scenario.end)


def as_json_lines(lines: list[Line]) -> str:
    return "".join(json.dumps(asdict(line) | {"at": line.at.isoformat()}, ensure_ascii=False) + "\n" for line in lines)


def as_timeline(lines: list[Line]) -> Iterator[str]:
    messages: dict[str, list[Line]] = {}
    for line in lines:
        messages.setdefault(line.message, []).append(line)
    for matters in messages.values():
        first = matters[0]
        what = ", ".join(f"{line.kind} {line.about or ''}".strip() for line in matters)
        yield f"{first.at:%a %Y-%m-%d %H:%M}  to {first.to}: {what}"
        yield from (f"    {text}" for text in first.text.splitlines() if text)
    if not lines:
        yield "Nobody was contacted."
