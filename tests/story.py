"""Shorthand for tests that use the `world` fixture. Times are "day hour:minute" in March 2026; the 16th is a Monday."""

from datetime import datetime

from concerns.models import Concern
from sandbox.scenario import BEIJING, Colleague

TITLE = "支付网关迁移方案"


def at(when):
    return datetime.strptime(f"2026-03-{when} +0800", "%Y-%m-%d %H:%M %z").astimezone(BEIJING)


def overdue(world, item="T1", **fields):
    """Due on Monday at 10:00, so that its owner is asked at 12:10."""
    world.item(item, **{"title": TITLE, "owner": "zhang", "due": "2026-03-16 10:00", **fields})


def asked(world, **fields):
    """Monday 13:00, with the first question about T1 unanswered."""
    overdue(world, **fields)
    world.run_until(at("16 13:00"))


def escalated(world, **fields):
    """Tuesday 11:00, half an hour after the team lead heard of T1."""
    overdue(world, **fields)
    world.run_until(at("17 11:00"))


def change(world, person, **fields):
    world.people(Colleague(id=person, **fields))


def sent(world, item="T1", since="01 00:00"):
    return [
        f"{line.at:%d %H:%M} {line.kind} {line.to}"
        for line in world.transcript()
        if line.about == item and line.at >= at(since)
    ]


def cards(world, person):
    return [message for message in world.feishu.chat(f"ou_{person}") if message.from_bot]


def buttons(world, message):
    """What each control does, or opens."""
    values = [control["behaviors"][0]["value"] for control in world.feishu.controls(message.current_content)]
    return {value.get("of") or value["do"] for value in values}


def concern(item="T1"):
    return Concern.objects.filter(item=item).latest("pk")


def reasons(item="T1"):
    return list(concern(item).decisions.values_list("reason", flat=True))


def speaking(reading=None, **draft):
    """A model's script: it writes what it is asked to say, and reads every reply as `reading`."""

    def script(request):
        if request.system.startswith("You read"):
            return {"answers": [], **(reading or {})}
        return {"text": request.user.rpartition("\nSay: ")[2], **draft}

    return script
