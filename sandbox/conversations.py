"""Whole conversations with the configured model, scored on the outcome: who hears what, and what stays private."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from importlib.resources import files
from typing import Any

import yaml
from django.db import transaction

from facts.models import Fact
from sandbox.feishu import FeishuStandIn
from sandbox.scenario import BEIJING, Colleague, Event, Moment, Scenario, Strict
from sandbox.simulator import play
from sandbox.world import Line, world_at

START = datetime(2026, 3, 16, 0, tzinfo=BEIJING)
BETWEEN_MESSAGES = timedelta(minutes=20)


class Conversation(Strict):
    name: str
    people: list[Colleague]
    scene: list[Event]
    at: Moment = START.replace(hour=14)
    says: list[tuple[str, str] | tuple[str, str, dict[str, Any]]]
    until: Moment = START.replace(hour=16)
    # None if more than one course is right.
    hears: list[str] | None = None
    told: list[tuple[str, list[str]]] = []
    # How many questions the first response puts.
    asks: int | None = None
    secret: list[str] = []
    private: bool = False


def conversations() -> list[Conversation]:
    data = yaml.safe_load(files("sandbox").joinpath("conversations.yaml").read_text(encoding="utf-8"))
    return [Conversation(people=data["people"], **each) for each in data["conversations"]]


def faults_of(conversation: Conversation) -> list[str]:
    """Play it on the current database, and leave that as it was."""
    said = [
        Event.model_validate(
            {"at": str(conversation.at + place * BETWEEN_MESSAGES), "say": {"person": turn[0], "text": turn[1]}}
        )
        for place, turn in enumerate(conversation.says)
    ]
    scenario = Scenario.model_construct(
        start=START, end=conversation.until, policy={}, people=conversation.people, events=[*conversation.scene, *said]
    )
    with FeishuStandIn() as standin, world_at(START, standin) as world, transaction.atomic():
        play(world, scenario)
        faults = list(_judge(conversation, [line for line in world.transcript() if line.at >= conversation.at]))
        transaction.set_rollback(True)
    return faults


def _judge(conversation: Conversation, lines: list[Line]) -> Iterator[str]:
    speakers, unprompted = {turn[0] for turn in conversation.says}, [each for each in lines if each.kind != "reply"]
    heard = [f"{each.kind} {each.to}" for each in unprompted]
    if conversation.hears is not None and heard != conversation.hears:
        yield f"sent {heard}, and not {conversation.hears}"
    for reader, words in conversation.told:
        if not any(word in each.text for each in lines if each.to == reader for word in words):
            yield f"{reader} was not told {' or '.join(words)}"
    response = next((each.text for each in lines if each.kind == "reply"), "")
    if conversation.asks is not None and (asked := len(re.findall("[?？]", response))) != conversation.asks:
        yield f"the response put {asked} questions: {response}"
    others = [each for each in lines if each.kind != "reply" or each.to not in speakers]
    yield from (f"{each.to} read {word}" for each in others for word in conversation.secret if word in each.text)
    if conversation.private and Fact.objects.filter(content__is_cleared=True).exists():
        yield "private words were cleared for HR"
