"""The gate (G1 to G7): it delays unprompted messages and never drops one.

It is passed twice, under the recipient's lock: when a card is put together, and again as the card leaves.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from concerns import decisions
from concerns.models import Concern, Decision, Intent
from concerns.reasons import Reason
from facts.models import WorkItem
from facts.sources.health import confirm, is_leave_unknown
from outreach import gate_queries as queries
from outreach import messages
from outreach.engine import wakes_people
from outreach.models import Message
from outreach.policy import is_draft, is_emergency
from outreach.review import review
from outreach.statements import fixed_parts
from people.models import Person, Policy
from people.org import managers_of
from people.worktime import DAY, working_time

MOST_MATTERS = 10
SOON = timedelta(seconds=10)
SOON_OVER = (Reason.UNREAD_ANSWER, Reason.CHECKING_SOURCE)


@dataclass(frozen=True)
class Hold:
    """With no `until`, whatever ends the hold also brings us back to look."""

    reason: Reason
    until: datetime | None = None

    @property
    def look_again_at(self) -> datetime | None:
        return timezone.now() + SOON if self.reason in SOON_OVER else self.until


@dataclass(frozen=True)
class Queue:
    """Intents that may share a card. Emergencies and drafts each have limits of their own."""

    person: Person
    lane: str
    is_draft: bool

    @classmethod
    def of(cls, intent: Intent, policy: Policy) -> "Queue":
        lane = Message.Lane.EMERGENCY if wakes_people(intent, policy) else Message.Lane.ORDINARY
        return cls(intent.recipient, lane, is_draft(intent.concern, policy))


@transaction.atomic
def assemble(person_id: str) -> None:
    """Put what is ready for a person on a card, and note for the rest why it waits and until when."""
    person = messages.lock_recipient(person_id)
    waiting = [messages.with_recipient(intent, person) for intent in queries.lock_waiting(person_id)]
    policy = Policy.current()
    for queue, ready in _ready_by_queue(waiting, policy).items():
        hold = _hold_on_person(queue, policy) or _hold_on_card(queue, ready, policy)
        taken = [] if hold else _put_on_card(queue, ready)
        for intent in ready:
            if intent not in taken:
                _hold_back(intent, hold or Hold(Reason.CARD_SPACING))


def may_leave(message: Message) -> bool:
    """Whether the card is still true, still wanted and still allowed. The message must be locked."""
    policy = Policy.current()
    sections = messages.sections_of(message)
    for section in sections:
        review(section.intent.concern, policy)
        # All that a review can change of an intent that is on a card, and still to be sent.
        section.intent.refresh_from_db(fields=["status", "authorization_level"])
    queue = Queue(message.recipient, message.lane, message.is_draft)
    return _hold_on_person(queue, policy) is None and all(
        section.intent.status == Intent.Status.CARDED
        and Queue.of(section.intent, policy) == queue
        and _hold_on_matter(section.intent, queue, policy) is None
        and all(getattr(section, name) == text for name, text in fixed_parts(section.intent).items())
        for section in sections
    )


def has_more_to_take(message: Message) -> bool:
    """Whether a card that has been stuck could take along matters that became ready meanwhile."""
    policy, queue = Policy.current(), Queue(message.recipient, message.lane, message.is_draft)
    on_card = list(message.sections.values_list("intent__concern__item", flat=True))
    newer = message.recipient.intents.filter(status=Intent.Status.WAITING, created_at__gt=message.created_at)
    return len(on_card) < MOST_MATTERS and any(
        Queue.of(intent, policy) == queue and _hold_on_matter(intent, queue, policy) is None
        for intent in newer.exclude(concern__item__in=on_card).exclude(concern__topic=Reason.SILENCE)
    )


def unread_answer(concern: Concern) -> Hold | None:
    """L2: nothing moves while a word from someone we asked is still unread."""
    return Hold(Reason.UNREAD_ANSWER) if queries.unread_answer(concern.pk) else None


def _ready_by_queue(waiting: list[Intent], policy: Policy) -> dict[Queue, list[Intent]]:
    ready = defaultdict(list)
    for intent in waiting:
        queue = Queue.of(intent, policy)
        if hold := _hold_on_matter(intent, queue, policy):
            _hold_back(intent, hold)
        else:
            ready[queue].append(intent)
    return ready


def _hold_on_matter(intent: Intent, queue: Queue, policy: Policy) -> Hold | None:
    concern = intent.concern
    if (hold := unread_answer(concern) or _hold_on_sources(intent, queue)) or queue.lane == Message.Lane.EMERGENCY:
        return hold
    # A manager cannot hold back a notice that may be about their own team's pay.
    may_be_held = intent.kind != Intent.Kind.SENSITIVE and not is_emergency(concern.item, policy)
    if may_be_held and (hold := _until(Reason.TEAM_HOLD, _end_of_team_holds(concern.owner))):
        return hold
    last = max(queries.left_about(queue.person.pk, queue.is_draft, concern.item_id), default=None)
    return _until(Reason.COOLDOWN, last and last + timedelta(hours=policy.cooldown_same_topic_hours))


def _end_of_team_holds(owner: Person) -> datetime | None:
    holds = queries.team_holds(timezone.now())
    managers = {manager.pk for manager in managers_of(owner)} if holds else set()
    return max((until for manager, until in holds if manager in managers), default=None)


def _rests_on_its_source(intent: Intent) -> bool:
    """The owner of an incident hears of it whatever state its source is in. Waking their managers takes more."""
    is_alarm = intent.concern.item.kind == WorkItem.Kind.INCIDENT and intent.recipient_id == intent.turn.person_id
    return intent.concern.is_open and not is_alarm


def _hold_on_sources(intent: Intent, queue: Queue) -> Hold | None:
    """A source that is down must make nobody look late, or look as if they had ignored us."""
    if intent.concern.item.is_out_of_date and _rests_on_its_source(intent):
        return Hold(Reason.SOURCE_STALE)
    reports_silence = intent.kind == Intent.Kind.ESCALATE and intent.reason == Reason.NO_ANSWER
    if reports_silence and queue.lane != Message.Lane.EMERGENCY and is_leave_unknown():
        return Hold(Reason.LEAVE_UNKNOWN)
    return None


def _hold_on_person(queue: Queue, policy: Policy) -> Hold | None:
    if policy.mode == Policy.Mode.PAUSED:
        return Hold(Reason.PAUSED)
    now, hours = timezone.now(), working_time(queue.person, policy)
    today = hours.day_of(now)
    midnight, spacing = hours.at(today, time()), timedelta(minutes=policy.merge_window_minutes)
    left = queries.left_since(queue.person.pk, queue.lane, queue.is_draft, min(midnight, now - spacing))
    cards_today = sum(at >= midnight for at in left)
    tomorrow = hours.at(today + DAY, time())
    if queue.lane == Message.Lane.EMERGENCY:
        return Hold(Reason.DAILY_LIMIT, tomorrow) if cards_today >= policy.daily_emergency_limit else None
    own_limit = queue.person.max_proactive_contacts_per_day
    if cards_today >= min(policy.daily_outreach_limit, own_limit or policy.daily_outreach_limit):
        return Hold(Reason.DAILY_LIMIT, hours.next_working(tomorrow))
    if (at_work := hours.next_working(now)) > now:
        return Hold(Reason.ON_LEAVE if hours.on_leave(now) else Reason.OUTSIDE_HOURS, at_work)
    return _until(Reason.CARD_SPACING, max(left) + spacing if left else None)


def _hold_on_card(queue: Queue, ready: list[Intent], policy: Policy) -> Hold | None:
    if queries.in_flight(queue.person.pk, queue.lane, queue.is_draft):
        return Hold(Reason.CARD_SPACING)
    # Asked while the card gathers, so that the answers are usually in by the time it leaves.
    sources = {origin for each in ready if (origin := each.concern.item.origin) and _rests_on_its_source(each)}
    unconfirmed = [source for source in sources if not confirm(source)]
    window = 0 if queue.lane == Message.Lane.EMERGENCY else policy.merge_window_minutes
    gathering = _until(Reason.GATHERING, min(intent.created_at for intent in ready) + timedelta(minutes=window))
    return gathering or (Hold(Reason.CHECKING_SOURCE) if unconfirmed else None)


def _until(reason: Reason, moment: datetime | None) -> Hold | None:
    return Hold(reason, moment) if moment and moment > timezone.now() else None


def _hold_back(intent: Intent, hold: Hold) -> None:
    decisions.record_for_intent(intent, Decision.Action.HELD, hold.reason, hold.until)
    intent.check_at = hold.look_again_at
    intent.save(update_fields=["check_at"])


def _put_on_card(queue: Queue, ready: list[Intent]) -> list[Intent]:
    by_matter: dict[str, Intent] = {}
    for intent in sorted(ready, key=lambda each: (-each.urgency, each.kind not in Intent.QUESTIONS, each.pk)):
        by_matter.setdefault(intent.concern.item_id, intent)
    # Admins can read cards, and nobody may learn who was asked about silence. So that question goes alone.
    taken = [each for each in by_matter.values() if not each.concern.item.is_silence][:MOST_MATTERS] or ready[:1]
    message = queue.person.messages.create(
        lane=queue.lane,
        is_draft=queue.is_draft,
        is_private=taken[0].concern.item.is_silence,
        status=Message.Status.COMPOSING,
        due_at=timezone.now(),
    )
    for intent in taken:
        message.sections.create(intent=intent, **fixed_parts(intent))
        intent.status, intent.check_at = Intent.Status.CARDED, None
        intent.save(update_fields=["status", "check_at"])
    return taken
