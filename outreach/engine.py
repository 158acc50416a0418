"""From an intent to the gate, and what follows once it has been delivered or has proved undeliverable.

Everything here runs in a transaction that holds the concern's lock, and makes no network call.
"""

from collections.abc import Sequence
from datetime import datetime

from django.utils import timezone

from concerns import decisions, lifecycle
from concerns.intents import current_turn, drop, end_turns, intend, live_turns, redraw
from concerns.models import Concern, Decision, Intent, Turn
from concerns.reasons import Reason
from facts.items import settle_own_item
from facts.models import WorkItem
from outreach import escalation
from outreach.policy import (
    authorization_level,
    is_emergency,
    may_escalate,
    sensitive_topic_in,
    why_approval_is_needed,
    why_unreachable,
)
from outreach.results import write_result
from outreach.work_state import forget_item
from people.models import Person, Policy
from people.org import chain_of, sensitive_recipient

Kind, Status = Intent.Kind, Intent.Status


def execute_outreach(intent: Intent) -> None:
    """Authorize an intent and put it before the gate, or do what the rules ask for in its place."""
    concern, policy = intent.concern, Policy.current()
    if intent.kind != Kind.SENSITIVE and (topic := sensitive_topic_in(concern.item.title, policy)):
        end_for_sensitive_title(concern, topic)
    elif not authorize(intent):
        return
    elif why := why_unreachable(intent.recipient, in_emergency=wakes_people(intent, policy)):
        pass_over(intent, why)
    else:
        intent.status, intent.check_at = Status.WAITING, timezone.now()
        intent.save()
        if intent.kind in Intent.QUESTIONS:
            lifecycle.contact(concern, intent)


def wakes_people(intent: Intent, policy: Policy) -> bool:
    return intent.kind in Intent.LADDER and is_emergency(intent.concern.item, policy)


def authorize(intent: Intent) -> bool:
    """Set its level. False if it needs an approval that it lacks, in which case that is asked for instead."""
    if intent.kind not in (Kind.ASK, Kind.APPROVAL):
        return True
    turn = current_turn(intent.concern)
    if (level := authorization_level(turn)) != intent.authorization_level:
        intent.authorization_level = level
        intent.save(update_fields=["authorization_level"])
    if intent.kind == Kind.ASK and not turn.is_approved and (why := why_approval_is_needed(turn)):
        drop(turn.intents.filter(pk=intent.pk), why)
        request_approval(turn)
        return False
    return True


def ask(turn: Turn, person: Person, reason: str) -> None:
    execute_outreach(intend(turn, Kind.ASK, person, reason))


def escalate(turn: Turn, reason: str) -> None:
    if not may_escalate(turn.concern.item):
        resolve(turn.concern, Reason.LEFT_AT_THAT)
        settle_own_item(turn.concern.item, WorkItem.State.CANCELLED)
        return
    seat = escalation.next_seat(turn)
    if seat is None:
        lifecycle.stall(turn.concern, Reason.CHAIN_EXHAUSTED)
        return
    tried = escalation.tried(turn)
    if previous := tried.last():
        write_result(previous, "escalated")
    round_ = tried.filter(kind=Kind.ESCALATE).count() + 2
    execute_outreach(intend(turn, Kind.ESCALATE, seat.person, reason, seat=seat.manager, escalation_round=round_))


def report(turn: Turn, about: Person, reason: str) -> None:
    if manager := escalation.manager_of(about):
        execute_outreach(intend(turn, Kind.REPORT, manager, reason, about=about))


def request_approval(turn: Turn) -> None:
    owner, approver = live_turns(turn.concern)[0].person, escalation.approver(turn)
    is_top = owner.org_level == Person.OrgLevel.BOSS and not chain_of(owner)
    # Nobody is asked for leave to do what they asked for, or to be asked themselves.
    if is_top or (approver and approver in (turn.person, turn.blocks)):
        grant_approval(turn)
    elif approver:
        execute_outreach(intend(turn, Kind.APPROVAL, approver, why_approval_is_needed(turn) or Reason.DELICATE))
    else:
        deny_approval(turn, Reason.APPROVAL_LAPSED)


def grant_approval(turn: Turn) -> None:
    turn.is_approved = True
    turn.save()
    held = turn.intents.filter(kind=Kind.ASK).latest("pk")
    ask(turn, held.recipient, held.reason)


def deny_approval(turn: Turn, reason: Reason) -> None:
    concern = turn.concern
    if turn.blocks:
        end_turns(concern.turns.filter(pk=turn.pk), reason)
        concern.holder = turn.blocks
        execute_outreach(intend(turn, Kind.UPDATE, turn.blocks, reason))
    lifecycle.stall(concern, reason)


def pass_over(intent: Intent, why: Reason) -> None:
    """L4: the recipient cannot be reached, so a question goes to the next in the chain."""
    intent.status, intent.check_at = Status.UNREACHABLE, None
    intent.save()
    decisions.record_for_intent(intent, Decision.Action.DROPPED, why)
    write_result(intent, "failed")
    if intent.kind in Intent.LADDER:
        escalate(current_turn(intent.concern), Reason.UNREACHABLE)
    elif intent.kind == Kind.APPROVAL:
        request_approval(current_turn(intent.concern))


def record_delivery(intent: Intent, at: datetime) -> None:
    """The channel has accepted the message. Only now does a wait begin (L2)."""
    concern, is_wanted = intent.concern, intent.status == Status.CARDED
    intent.status, intent.sent_at = Status.SENT, at
    intent.save(update_fields=["status", "sent_at"])
    write_result(intent, "sent")
    if not is_wanted:
        # It was dropped while on the wire. All we can do is update the card.
        redraw(concern.intents.filter(pk=intent.pk))
    elif intent.kind in Intent.QUESTIONS:
        overtaken = [Kind.UPDATE, Kind.REPORT] if intent.kind == Kind.ESCALATE else [Kind.UPDATE]
        drop(concern.intents.filter(recipient=intent.recipient, kind__in=overtaken), Reason.OVERTAKEN)
        await_answer(intent, since=at)
        report_ask(intent)


def report_ask(intent: Intent) -> None:
    if escalation.manager_to_report_to(intent):
        turn = current_turn(intent.concern)
        reason = Reason.BLOCKER_ASKED if turn.blocks and intent.recipient == turn.person else Reason.IMPORTANT
        report(turn, intent.recipient, reason)


def await_answer(question: Intent, since: datetime) -> None:
    reason = Reason.AWAITING_APPROVAL if question.kind == Kind.APPROVAL else Reason.AWAITING_ANSWER
    start_wait(question.concern, question.recipient, reason, since)


def start_wait(concern: Concern, holder: Person, reason: Reason, since: datetime) -> None:
    until = escalation.wait_ends(concern, holder, reason, since, Policy.current())
    lifecycle.wait(concern, holder, reason, since, until)


def resolve(concern: Concern, reason: str, by: Person | None = None) -> None:
    lifecycle.close(concern, reason, by)
    if last := concern.intents.filter(status=Status.SENT, kind__in=Intent.QUESTIONS).last():
        write_result(last, "resolved")


def end_for_sensitive_title(concern: Concern, topic: str) -> None:
    # A new owner opens a new concern, but the title is no news.
    already_told = concern.item.concerns.filter(reason=Reason.SENSITIVE, answers=None).exists()
    end_for_sensitive([concern], topic, about=concern.owner, notify=not already_told)


def end_for_sensitive(concerns: Sequence[Concern], topic: str, about: Person, notify: bool = True) -> None:
    """Z4: the conversation ends on all of them, and one notice goes to the top."""
    for concern in concerns:
        concern.sensitive_topic = topic
        resolve(concern, Reason.SENSITIVE)
        forget_item(concern.item)
    if notify:
        notify_sensitive(concerns[0], about)


def notify_sensitive(concern: Concern, about: Person) -> None:
    if recipient := sensitive_recipient(Policy.current()):
        execute_outreach(intend(current_turn(concern), Kind.SENSITIVE, recipient, Reason.SENSITIVE, about=about))
    else:
        decisions.record(concern, Decision.Action.DROPPED, Reason.NO_SENSITIVE_RECIPIENT, about)
