"""Noting where a matter stands, and going back there: after a question aside, or when something is taken back.

A bookmark names turns and intents by their place in the matter, as those of a snapshot may have no id yet.
"""

from datetime import datetime
from typing import Any

from concerns import lifecycle
from concerns.intents import end_turns, redraw, retire
from concerns.models import Concern, Intent
from concerns.reasons import Reason
from outreach.ladder import chain, once
from outreach.matter import Matter
from people.models import Person

Bookmark = dict[str, Any]
State, Status = Concern.State, Intent.Status


def place(matter: Matter) -> Bookmark:
    concern = matter.concern
    return {
        "state": concern.state,
        "reason": concern.reason,
        "holder": concern.holder_id,
        "since": concern.wait_from and concern.wait_from.isoformat(),
        "aside": concern.bookmark,
        "intents": len(matter.intents),
        "live": [[index, each.is_answered] for index, each in enumerate(matter.intents) if not each.void_reason],
        "turns": [[each.is_over, each.is_approved] for each in matter.turns],
    }


def awaiting(person: Person) -> Bookmark:
    """Their wait for an answer starts again when the matter gets back there."""
    return {"state": State.WAITING, "reason": Reason.AWAITING_ANSWER, "holder": person.pk, "since": None}


def resting() -> Bookmark:
    return {"state": State.QUIET, "reason": Reason.ASKED_ONCE}


def resume(matter: Matter, mark: Bookmark) -> None:
    """Only the wait goes back. What was said meanwhile stands."""
    matter.plan.set(matter.concern, bookmark=mark.get("aside", {}))
    state, reason = mark["state"], mark["reason"]
    # The holder is missing if their record has since been merged into another.
    holder = matter.company.people.get(mark.get("holder", ""), matter.turn.person)
    since = datetime.fromisoformat(mark["since"]) if mark.get("since") else matter.now
    matter.plan.set(matter.concern, holder=holder)
    if state == State.BACKLOG:
        lifecycle.shelve(matter)
    elif state == State.STALLED:
        lifecycle.stall(matter, reason)
    elif reason == Reason.ASKED_ONCE:
        once.rest(matter)
    elif state == State.CONTACTING and (steps := [each for each in matter.unsent if each.kind in Intent.QUESTIONS]):
        lifecycle.contact(matter, steps[-1])
    else:
        if state != State.QUIET and reason != Reason.AWAITING_APPROVAL:
            reason = Reason.AWAITING_ANSWER if chain.tried(matter, matter.turn, to=holder) else Reason.PEACE
        lifecycle.wait(matter, holder, reason, since, chain.wait_ends(matter, holder, reason, since))


def rewind(matter: Matter, mark: Bookmark, why: Reason) -> None:
    """Undo all that has happened since. A wait for an answer starts again, as its card was void meanwhile."""
    plan = matter.plan
    end_turns(matter, matter.turns[len(mark["turns"]) :], why)
    retire(plan, matter.intents[mark["intents"] :], why)
    for turn, (is_over, is_approved) in zip(matter.turns, mark["turns"], strict=False):
        plan.set(turn, is_over=is_over, is_approved=is_approved)
    for index, is_answered in mark["live"]:
        intent = matter.intents[index]
        if intent.void_reason or intent.is_answered != is_answered:
            plan.set(intent, void_reason="", is_answered=is_answered)
            redraw(plan, [intent])
        if intent.status == Status.DROPPED:
            plan.set(intent, status=Status.WAITING, check_at=matter.now)
    resume(matter, mark | {"since": None} if mark["reason"] == Reason.AWAITING_ANSWER else mark)
