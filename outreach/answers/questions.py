"""What a person can answer, and with what. Buttons and typed text both go by this."""

from datetime import datetime, timedelta

from django.db.models import Q

from concerns.models import Intent
from concerns.reasons import Reason
from facts.models import WorkItem
from outreach.matter import Matter
from outreach.models import Answer
from outreach.policy import is_emergency
from people.models import Person

Meaning = Answer.Meaning

CLOCK_SKEW = timedelta(seconds=2)
TIME_TO_TAKE_BACK = timedelta(hours=1)
CLOSED_BY_AN_ANSWER = (Reason.SAID_DONE, Reason.DISMISSED, Reason.NOT_A_PROMISE)
URGENT = (WorkItem.Kind.INCIDENT, WorkItem.Kind.PIPELINE)

# The likeliest first, as a card shows only three.
WORKER = (Meaning.DONE, Meaning.LATER, Meaning.BLOCKED, Meaning.ON_IT, Meaning.WAITING, Meaning.NOT_MINE, Meaning.TELL)
PROMISER = (
    Meaning.DONE,
    Meaning.LATER,
    Meaning.NOT_A_PROMISE,
    Meaning.BLOCKED,
    Meaning.ON_IT,
    Meaning.WAITING,
    Meaning.TELL,
)
MANAGER = (Meaning.HAND_TO, Meaning.DISMISS)
ESCALATED = (Meaning.DECIDE, Meaning.QUESTION, Meaning.TAKE, *MANAGER, Meaning.DONE, Meaning.LATER)
AHEAD_OF_TIME = (Meaning.DONE, Meaning.LATER)


def answers_for(matter: Matter | None, intent: Intent) -> tuple[Meaning, ...]:
    if intent.kind == Intent.Kind.BRIEF:
        return () if intent.void_reason else _in_a_brief(matter, intent)
    if matter is None:
        return (
            (Meaning.DONE,)
            if intent.kind in Intent.QUESTIONS and not (intent.is_answered or intent.void_reason)
            else ()
        )
    if intent.void_reason or not _can_be_answered(matter, intent):
        return ()
    if intent.kind == Intent.Kind.APPROVAL:
        return (Meaning.APPROVE, Meaning.REJECT)
    turn = matter.turn_of(intent)
    theirs: tuple[Meaning, ...]
    if not is_for_a_manager(intent):
        theirs = PROMISER if matter.item.said_in and turn.reason == Reason.PROMISE_DUE else WORKER
    elif has_taken_it(matter, intent):
        theirs = (*WORKER, *MANAGER)
    elif is_emergency(matter.item, matter.policy):
        # A question would wait for the owner's working hours, and the emergency with it.
        return (Meaning.TAKE, Meaning.DONE, *MANAGER, Meaning.DECIDE, Meaning.LATER)
    else:
        return ESCALATED
    if intent.kind == Intent.Kind.QUESTION or (intent.is_aside and matter.concern.topic != Reason.NUDGED):
        return tuple(dict.fromkeys([Meaning.TELL, *theirs]))
    return (
        tuple(dict.fromkeys([Meaning.ON_IT, Meaning.DONE, Meaning.BLOCKED, *theirs]))
        if matter.item.kind in URGENT
        else theirs
    )


def _in_a_brief(matter: Matter | None, listing: Intent) -> tuple[Meaning, ...]:
    """Its owner can answer before being asked, and any manager above can step in."""
    if matter is None:
        return AHEAD_OF_TIME if listing.recipient_id == listing.about_id else ()
    turn = matter.turn_of(listing)
    if turn.is_over or not matter.concern.is_open:
        return ()
    if listing.recipient == turn.person:
        return WORKER
    if not matter.company.manages(listing.recipient, turn.person):
        return ()
    # A question would take the matter from a colleague who is being asked, or keep an emergency waiting.
    may_ask = turn == matter.turn and not is_emergency(matter.item, matter.policy)
    return (*([Meaning.QUESTION] if may_ask else []), Meaning.DECIDE, *MANAGER)


def _can_be_answered(matter: Matter, intent: Intent) -> bool:
    """A decision can be answered like the question before it, and so can an answer that a manager asked for."""
    turn = matter.turn_of(intent)
    if intent.kind not in (Intent.Kind.DECISION, Intent.Kind.ANSWER):
        return intent.kind in Intent.QUESTIONS
    escalations = matter.intents_of(turn, Intent.Kind.ESCALATE, to=intent.recipient)
    is_theirs = intent.kind == Intent.Kind.DECISION or any(each.is_standing for each in escalations)
    return is_theirs and matter.concern.is_open and not turn.is_over and intent.reason != Reason.MISREAD


def has_taken_it(matter: Matter, intent: Intent) -> bool:
    """A manager who took the matter on is asked like anyone who has to do it."""
    asks = matter.intents_of(matter.turn_of(intent), Intent.Kind.ASK, to=intent.recipient)
    return any(each not in matter.after(intent) for each in asks)


def is_for_a_manager(intent: Intent) -> bool:
    return intent.turn is not None and intent.recipient_id != intent.turn.person_id


def can_be_taken_back(matter: Matter, answer: Answer) -> bool:
    concern = matter.concern
    is_last_word = matter.clear_answers[-1:] == [answer] and matter.concerns[-1] == concern
    is_recent = bool(answer.before) and matter.now - answer.recorded_at <= TIME_TO_TAKE_BACK
    return is_last_word and is_recent and (concern.is_open or concern.reason in CLOSED_BY_AN_ANSWER)


def can_be_put_back(matter: Matter, notice: Intent) -> bool:
    concern = matter.concern
    is_last_word = not concern.is_open and matter.concerns[-1] == concern and bool(concern.bookmark)
    return notice.kind == Intent.Kind.SENSITIVE and not notice.void_reason and is_last_word


def questions_at(person: Person, moment: datetime) -> list[Intent]:
    """What they may have been answering at that moment: the latest question on each open matter, by concern id.

    The very last question is among them even if it is void, so that an answer to it cannot land on another.
    """
    # A decision is the last word on an open matter, so a reply may be to that.
    decisions = Q(kind=Intent.Kind.DECISION, reason=Reason.DECIDED, turn__is_over=False, concern__closed_at=None)
    asked = person.intents.filter(
        Q(kind__in=Intent.QUESTIONS) | decisions, sent_at__lte=moment + CLOCK_SKEW, concern__isnull=False
    )
    asked = asked.select_related("concern__item").order_by("sent_at", "pk")
    latest = {intent.concern_id or 0: intent for intent in [*asked.reverse()[:1], *asked.filter(void_reason="")]}
    return [latest[concern_id] for concern_id in sorted(latest)]
