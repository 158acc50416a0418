"""From an intent to the gate, and what follows once it has been delivered or has proved undeliverable."""

from datetime import datetime
from typing import Any

from concerns import decisions, lifecycle
from concerns.intents import drop, end_turns, give_notice, intend, redraw
from concerns.models import Decision, Intent, Turn
from concerns.reasons import Reason
from concerns.steps import Plan
from concerns.work_state import forget_item
from facts.items import settle_own_item
from facts.models import WorkItem
from outreach.delivery.results import record_result
from outreach.ladder import bookmarks, chain, once
from outreach.matter import Matter
from outreach.policy import authorization_level, wakes_people, why_approval_is_needed, why_unreachable
from people.company import Company
from people.models import Person

Kind, Status = Intent.Kind, Intent.Status


def put_forward(matter: Matter, intent: Intent) -> None:
    """Authorize an intent and put it before the gate, or do what the rules ask for in its place."""
    if intent.kind != Kind.SENSITIVE and (topic := matter.sensitive_title):
        if matter.concern.is_open:
            end_for_sensitive_title(matter, topic)
        drop(matter.plan, [intent], Reason.SENSITIVE)
    elif not authorize(matter, intent):
        return
    elif why := why_unreachable(intent.recipient, matter.company, in_emergency=wakes_people(intent, matter.policy)):
        pass_over(matter, intent, why)
    else:
        matter.plan.set(intent, status=Status.WAITING, check_at=matter.now)
        if intent.kind in Intent.QUESTIONS:
            lifecycle.contact(matter, intent)


def authorize(matter: Matter, intent: Intent) -> bool:
    """Set its level. False if it needs an approval that it lacks, in which case that is asked for instead."""
    if intent.kind not in (Kind.ASK, Kind.APPROVAL):
        return True
    turn = matter.turn
    matter.plan.set(intent, authorization_level=authorization_level(matter, turn))
    if intent.kind == Kind.ASK and not turn.is_approved and (why := why_approval_is_needed(matter, turn)):
        drop(matter.plan, [intent], why)
        request_approval(matter, turn)
        return False
    return True


def ask(matter: Matter, turn: Turn, person: Person, reason: str) -> None:
    put_forward(matter, intend(matter, turn, Kind.ASK, person, reason))


def tell(matter: Matter, turn: Turn, kind: str, person: Person, reason: str, **more: Any) -> None:
    """News that needs no answer. It takes the place of older news of its kind that has not left."""
    drop(matter.plan, matter.intents_of(None, kind, to=person), Reason.MOVED_ON)
    put_forward(matter, intend(matter, turn, kind, person, reason, **more))


def go_on_without(matter: Matter, person: Person, reason: Reason) -> None:
    """They have not answered, or cannot be reached."""
    turn = matter.turn
    if person == turn.person:
        for asker in matter.askers:
            tell(matter, turn, Kind.ANSWER, asker, reason)
    else:
        told = [person, *(each.recipient for each in matter.unsent if each.kind == Kind.ANSWER)]
        for asker in [each for each in matter.still_to_hear if each not in told]:
            tell(matter, turn, Kind.ANSWER, asker, Reason.NO_ANSWER)
    if matter.is_aside:
        bookmarks.resume(matter, matter.concern.bookmark)
    elif reason == Reason.NO_ANSWER and chain.has_climbed_lately(matter):
        lifecycle.stall(matter, Reason.QUIET_AGAIN)
    else:
        escalate(matter, turn, reason)


def escalate(matter: Matter, turn: Turn, reason: str) -> None:
    if not matter.may_escalate:
        resolve(matter, Reason.LEFT_AT_THAT)
        settle(matter, WorkItem.State.CANCELLED)
        return
    if (seat := chain.next_seat(matter, turn)) is None:
        lifecycle.stall(matter, Reason.CHAIN_EXHAUSTED)
        return
    if tried := chain.tried(matter, turn):
        record_result(matter.plan, tried[-1], "escalated")
    rung = {"seat": seat.manager, "escalation_round": sum(each.kind == Kind.ESCALATE for each in tried) + 2}
    put_forward(matter, intend(matter, turn, Kind.ESCALATE, seat.person, reason, **rung))


def report(matter: Matter, turn: Turn, about: Person, reason: str) -> None:
    if manager := matter.company.manager_of(about):
        put_forward(matter, intend(matter, turn, Kind.REPORT, manager, reason, about=about))


def request_approval(matter: Matter, turn: Turn) -> None:
    owner, approver = matter.live_turns[0].person, chain.approver(matter, turn)
    is_top = owner.org_level == Person.OrgLevel.BOSS and not matter.company.chain_of(owner)
    # Nobody is asked for leave to do what they asked for, or to be asked themselves.
    if is_top or (approver and approver in (turn.person, turn.blocks)):
        grant_approval(matter, turn)
    elif approver:
        why = why_approval_is_needed(matter, turn) or Reason.DELICATE
        put_forward(matter, intend(matter, turn, Kind.APPROVAL, approver, why))
    else:
        deny_approval(matter, turn, Reason.APPROVAL_LAPSED)


def grant_approval(matter: Matter, turn: Turn) -> None:
    matter.plan.set(turn, is_approved=True)
    held = matter.intents_of(turn, Kind.ASK)[-1]
    ask(matter, turn, held.recipient, held.reason)


def deny_approval(matter: Matter, turn: Turn, reason: Reason) -> None:
    if turn.blocks:
        end_turns(matter, [turn], reason)
        matter.plan.set(matter.concern, holder=turn.blocks)
        put_forward(matter, intend(matter, turn, Kind.UPDATE, turn.blocks, reason))
    lifecycle.stall(matter, reason)


def give_up_on(plan: Plan, intent: Intent, why: Reason) -> None:
    plan.set(intent, status=Status.UNREACHABLE, check_at=None)
    decisions.record_for_intent(plan, intent, Decision.Action.DROPPED, why)
    record_result(plan, intent, "failed")


def pass_over(matter: Matter, intent: Intent, why: Reason) -> None:
    """L4: the recipient cannot be reached, so a question goes to the next in the chain."""
    give_up_on(matter.plan, intent, why)
    if once.is_the_only_question(matter, intent):
        once.rest(matter)
    elif intent.kind == Kind.APPROVAL:
        request_approval(matter, matter.turn)
    elif intent.kind in Intent.QUESTIONS:
        go_on_without(matter, intent.recipient, Reason.UNREACHABLE)


def record_delivery(plan: Plan, matter: Matter | None, intent: Intent, at: datetime) -> None:
    """The channel has accepted the message. Only now does a wait begin (L2)."""
    is_wanted = intent.status == Status.CARDED
    plan.set(intent, status=Status.SENT, sent_at=at)
    record_result(plan, intent, "sent")
    if not is_wanted:
        # It was dropped while on the wire. All we can do is update the card.
        redraw(plan, [intent])
    elif matter and intent.kind in Intent.QUESTIONS:
        # An emergency's card shows the decision, which would otherwise follow it in the morning.
        overtaken = [Kind.UPDATE, *([Kind.DECISION] if wakes_people(intent, matter.policy) else [])]
        if intent.kind == Kind.ESCALATE:
            overtaken += [Kind.REPORT, Kind.ANSWER]
            plan.set(matter.concern, escalated_at=at)
        drop(plan, matter.intents_of(None, *overtaken, to=intent.recipient), Reason.OVERTAKEN)
        await_answer(matter, intent, since=at)
        report_ask(matter, intent)
    elif matter and intent.kind == Kind.ANSWER and not matter.is_aside:
        wait_afresh(matter, intent.recipient, since=at)


def wait_afresh(matter: Matter, person: Person, since: datetime) -> None:
    """If it is their answer that we are waiting for. This must not undo what a clear answer has set going."""
    concern = matter.concern
    if concern.reason not in (Reason.NO_ANSWER, Reason.AWAITING_ANSWER) or not concern.is_open:
        return
    sent = [each for each in chain.tried(matter, matter.turn) if each.status == Status.SENT]
    theirs = [each for each in sent if each.is_aside == matter.is_aside][-1:]
    if theirs and theirs[0].recipient == person:
        drop(matter.plan, matter.intents_of(matter.turn, *Intent.LADDER), Reason.ANSWERED)
        await_answer(matter, theirs[0], since)


def report_ask(matter: Matter, intent: Intent) -> None:
    if chain.manager_to_report_to(matter, intent):
        turn = matter.turn
        reason = Reason.BLOCKER_ASKED if turn.blocks and intent.recipient == turn.person else Reason.IMPORTANT
        report(matter, turn, intent.recipient, reason)


def await_answer(matter: Matter, question: Intent, since: datetime) -> None:
    reason = Reason.AWAITING_APPROVAL if question.kind == Kind.APPROVAL else Reason.AWAITING_ANSWER
    if once.is_the_only_question(matter, question):
        once.rest(matter)
    else:
        start_wait(matter, question.recipient, reason, since)


def start_wait(matter: Matter, holder: Person, reason: Reason, since: datetime) -> None:
    lifecycle.wait(matter, holder, reason, since, chain.wait_ends(matter, holder, reason, since))


def resolve(matter: Matter, reason: str, by: Person | None = None) -> None:
    lifecycle.close(matter, reason, by)
    if sent := [each for each in matter.questions() if each.status == Status.SENT]:
        record_result(matter.plan, sent[-1], "resolved")


def settle(matter: Matter, state: WorkItem.State) -> None:
    """An overheard promise or a requested follow-up is recorded nowhere else, so no source's word could differ."""
    if matter.item.said_in or matter.item.requested_in_id:
        matter.item.state = state
        matter.plan.call(settle_own_item, matter.item, state)


def end_for_sensitive_title(matter: Matter, topic: str) -> None:
    # A new owner opens a new concern, but the title is no news.
    answered = {each.concern for each in matter.all_answers}
    already_told = any(each.reason == Reason.SENSITIVE and each not in answered for each in matter.concerns)
    end_for_sensitive(matter, topic)
    if not already_told:
        notify_sensitive(matter, about=matter.concern.owner)


def end_for_sensitive(matter: Matter, topic: str) -> None:
    """Z4: the conversation on this matter ends."""
    mark = bookmarks.place(matter)
    resolve(matter, Reason.SENSITIVE)
    matter.plan.set(matter.concern, sensitive_topic=topic, bookmark=mark)
    matter.plan.call(forget_item, matter.item)


def notify_sensitive(matter: Matter, about: Person) -> None:
    if recipient := matter.company.sensitive_recipient:
        put_forward(matter, intend(matter, matter.turn, Kind.SENSITIVE, recipient, Reason.SENSITIVE, about=about))
    else:
        matter.record(Decision.Action.DROPPED, Reason.NO_SENSITIVE_RECIPIENT, about)


def pass_on_topic(plan: Plan, company: Company, about: Person, topic: str) -> Intent | None:
    """Z4, for a topic that is about no matter. None if there is nobody to tell."""
    recipient = company.sensitive_recipient
    if recipient is None or why_unreachable(recipient, company, in_emergency=False):
        return None
    return give_notice(plan, Kind.SENSITIVE, recipient, Reason.SENSITIVE, about=about, content={"topic": topic})
