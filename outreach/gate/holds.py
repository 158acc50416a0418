"""Why a message has to wait, and until when. Pure functions of a snapshot and the recipient's recent cards."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from concerns.models import Intent
from concerns.reasons import Reason
from facts.models import Source, WorkItem
from facts.sources.health import is_confirmed
from outreach.brief.reports import left_to_the_brief
from outreach.gate.traffic import Traffic
from outreach.ladder.timers import SOON
from outreach.matter import Matter
from outreach.models import Message
from outreach.policy import is_draft, is_emergency, wakes_people
from outreach.snapshot import Snapshot
from people.company import Company
from people.models import Person, Policy
from people.worktime import DAY

STALE_NEWS = timedelta(days=1)
SOON_OVER = (Reason.UNREAD_ANSWER, Reason.CHECKING_SOURCE)


@dataclass(frozen=True)
class Hold:
    """With no `until`, whatever ends the hold also brings us back to look."""

    reason: Reason
    until: datetime | None = None

    def look_again_at(self, now: datetime) -> datetime | None:
        return now + SOON if self.reason in SOON_OVER else self.until


@dataclass(frozen=True)
class Queue:
    """Intents that may share a card. Emergencies and drafts each have limits of their own."""

    person: Person
    lane: str
    is_draft: bool

    @classmethod
    def of(cls, intent: Intent, company: Company) -> "Queue":
        lane = Message.Lane.EMERGENCY if wakes_people(intent, company.policy) else Message.Lane.ORDINARY
        return cls(intent.recipient, lane, is_draft(intent, company))

    @property
    def is_emergency(self) -> bool:
        return self.lane == Message.Lane.EMERGENCY


def on_intent(snapshot: Snapshot, traffic: Traffic, intent: Intent, queue: Queue) -> Hold | None:
    company, matter, item = snapshot.company, snapshot.matter_of(intent), intent.subject
    if matter and matter.has_unread_answer:
        return Hold(Reason.UNREAD_ANSWER)
    hold = _on_sources(snapshot, intent, queue) or _on_the_day(company, traffic, intent, queue)
    if hold or queue.is_emergency:
        return hold or _on_stale_news(matter, queue)
    if _may_be_held(intent, company) and (hold := _on_team(intent, company, traffic)):
        return hold
    cards = traffic.to(queue.person, queue.is_draft)
    if intent.kind in (Intent.Kind.BRIEF, *Intent.PASSED_ON):
        return None
    if intent.kind == Intent.Kind.REPORT and (until := left_to_the_brief(snapshot, queue.person, cards)):
        return Hold(Reason.LEFT_TO_THE_BRIEF, until)
    # A call for help does not wait behind a report.
    ignored = (Intent.Kind.BRIEF, Intent.Kind.REPORT if intent.kind == Intent.Kind.ESCALATE else None)
    heard = [each.left_at for each in cards if item and each.item == item.pk and each.kind not in ignored]
    last = max(filter(None, heard), default=None)
    return _until(Reason.COOLDOWN, last and last + timedelta(hours=company.policy.cooldown_same_topic_hours), company)


def _on_stale_news(matter: Matter | None, queue: Queue) -> Hold | None:
    """After a long stop or pause, an incident that has stood still for a day is no reason to wake anyone."""
    if matter is None or matter.now - matter.last_news_at < STALE_NEWS:
        return None
    return _until(Reason.OUTSIDE_HOURS, matter.company.hours(queue.person).next_working(matter.now), matter.company)


def _on_the_day(company: Company, traffic: Traffic, intent: Intent, queue: Queue) -> Hold | None:
    """G3 and G5. An incident that finds the day used up still goes, against the limit for emergencies."""
    policy, hours = company.policy, company.hours(queue.person)
    today = hours.day_of(company.now)
    midnight, tomorrow = hours.at(today, time()), hours.at(today + DAY, time())
    passages = traffic.to(queue.person, queue.is_draft)
    lanes = list({each.message: each.lane for each in passages if each.left_at and each.left_at >= midnight}.values())
    limit = min(policy.daily_outreach_limit, queue.person.max_proactive_contacts_per_day or policy.daily_outreach_limit)
    over = lanes.count(Message.Lane.ORDINARY) - limit
    has_reserve = lanes.count(Message.Lane.EMERGENCY) + max(over, 0) < policy.daily_emergency_limit
    if queue.is_emergency:
        return None if has_reserve else Hold(Reason.DAILY_LIMIT, tomorrow)
    is_incident = intent.kind in Intent.LADDER and intent.subject and intent.subject.kind == WorkItem.Kind.INCIDENT
    return None if over < 0 or (is_incident and has_reserve) else Hold(Reason.DAILY_LIMIT, hours.next_working(tomorrow))


def _may_be_held(intent: Intent, company: Company) -> bool:
    """A manager cannot hold back a notice that may be about their own team's pay, or about Qinghai itself."""
    is_urgent = intent.subject is not None and is_emergency(intent.subject, company.policy)
    return intent.kind not in (Intent.Kind.SENSITIVE, Intent.Kind.WARNING) and not is_urgent


def _on_team(intent: Intent, company: Company, traffic: Traffic) -> Hold | None:
    if not traffic.holds:
        return None
    touched = [intent.recipient, intent.about, *([intent.concern.owner] if intent.concern else [])]
    managers = {each.pk for person in touched for each in company.managers_of(person)}
    ends = max((hold.until for hold in traffic.holds if hold.manager_id in managers), default=None)
    return _until(Reason.TEAM_HOLD, ends, company)


def _rests_on_its_source(matter: Matter | None, intent: Intent) -> bool:
    """The owner of an incident hears of it whatever state its source is in. Waking their managers takes more."""
    if matter is None:
        return intent.item is not None
    is_alarm = matter.item.kind == WorkItem.Kind.INCIDENT and intent.recipient == matter.turn_of(intent).person
    return matter.concern.is_open and not is_alarm


def _on_sources(snapshot: Snapshot, intent: Intent, queue: Queue) -> Hold | None:
    """A source that is down must make nobody look late, or look as if they had ignored us."""
    item, sources = intent.subject, snapshot.sources
    if intent.concern and intent.concern.is_open and intent.concern.item.missing_since:
        return Hold(Reason.ITEM_MISSING)
    if item and sources.is_failing(item) and _rests_on_its_source(snapshot.matter_of(intent), intent):
        return Hold(Reason.SOURCE_STALE)
    reports_silence = intent.kind == Intent.Kind.ESCALATE and intent.reason == Reason.NO_ANSWER
    return (
        Hold(Reason.LEAVE_UNKNOWN) if reports_silence and not queue.is_emergency and sources.is_leave_unknown else None
    )


def on_person(company: Company, traffic: Traffic, queue: Queue) -> Hold | None:
    policy, now, hours = company.policy, company.now, company.hours(queue.person)
    if policy.mode == Policy.Mode.PAUSED:
        return Hold(Reason.PAUSED)
    if queue.is_emergency:
        return None
    cards = traffic.to(queue.person, queue.is_draft)
    left = [each.left_at for each in cards if each.lane == queue.lane and each.left_at]
    if (at_work := hours.next_working(now)) > now:
        return Hold(Reason.ON_LEAVE if hours.on_leave(now) else Reason.OUTSIDE_HOURS, at_work)
    spaced = max(left) + timedelta(minutes=policy.merge_window_minutes) if left else None
    return _until(Reason.CARD_SPACING, spaced, company)


def behind_a_card(traffic: Traffic, queue: Queue) -> Hold | None:
    cards = traffic.to(queue.person, queue.is_draft)
    is_behind = any(each.lane == queue.lane and each.status in Message.IN_FLIGHT for each in cards)
    return Hold(Reason.CARD_SPACING) if is_behind else None


def gathering(company: Company, queue: Queue, ready: list[Intent]) -> Hold | None:
    window = timedelta(minutes=0 if queue.is_emergency else company.policy.merge_window_minutes)
    return _until(Reason.GATHERING, min(intent.created_at for intent in ready) + window, company)


def unconfirmed_sources(snapshot: Snapshot, ready: list[Intent]) -> list[tuple[Source, set[str]]]:
    """Those that were not polled recently enough to write to someone on their word, each with the items in question."""
    resting = [each.subject for each in ready if _rests_on_its_source(snapshot.matter_of(each), each)]
    origins = {item.origin_id for item in resting if item and item.origin_id}
    asked = [(snapshot.sources.by_id[pk], {it.pk for it in resting if it and it.origin_id == pk}) for pk in origins]
    return [(source, items) for source, items in asked if not is_confirmed(source, items, snapshot.company.now)]


def _until(reason: Reason, moment: datetime | None, company: Company) -> Hold | None:
    return Hold(reason, moment) if moment and moment > company.now else None
