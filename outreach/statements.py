"""What code says on a card: the facts, what was tried, and who else will hear.

The caller chooses the language, except in `fixed_parts`. Nothing here reads anyone's words or a manager's notes (L6).
"""

from collections.abc import Iterable
from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.utils import dateformat, translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from concerns.models import Concern, Intent
from concerns.reasons import Reason
from facts.models import WorkItem
from outreach import escalation
from outreach.models import Answer
from outreach.policy import is_emergency, may_escalate
from people.models import Person, Policy
from people.org import sensitive_recipient

Kind, Meaning = Intent.Kind, Answer.Meaning

LONGEST_TITLE = 80
LONGEST_HISTORY = 8


def fixed_parts(intent: Intent) -> dict[str, str]:
    """The parts of a section that no model writes. If they differ when the card leaves, it is written again."""
    with translation.override(intent.recipient.language):
        details = [" · ".join(facts_of(intent)), *history_of(intent)]
        return {"title": title_of(intent), "details": "\n".join(filter(None, details)), "notice": notice_of(intent)}


def when(moment: datetime | date, reader: Person) -> str:
    if isinstance(moment, datetime):
        # Translators: a Django date format.
        return dateformat.format(moment.astimezone(ZoneInfo(reader.timezone)), _("D j M H:i"))
    # Translators: a Django date format.
    return dateformat.format(moment, _("D j M"))


def title_of(intent: Intent) -> str:
    if intent.kind == Kind.SENSITIVE:
        return _("A sensitive topic")
    if intent.concern.item.is_silence:
        return _("Just checking in")
    return headline(intent.concern.item.title)


def headline(title: str) -> str:
    return Truncator(" ".join(title.split())).chars(LONGEST_TITLE)


def facts_of(intent: Intent) -> list[str]:
    if intent.kind == Kind.SENSITIVE or intent.concern.item.is_silence:
        return []
    item, reader = intent.concern.item, intent.recipient
    facts = []
    if intent.concern.owner != reader:
        facts.append(_("Owner: %(name)s") % {"name": intent.concern.owner})
    if item.requested_in:
        facts.append(_("%(name)s asked me to follow this up") % {"name": item.requested_in.person})
    if item.said_in:
        facts.append(
            _("Said in %(place)s, %(when)s") % {"place": item.said_in, "when": when(item.waiting_since, reader)}
        )
    if intent.concern.topic in (Reason.OVERDUE, Reason.PROMISE_DUE) and item.due:
        facts.append(_("Due %(when)s") % {"when": when(item.due, reader)})
    else:
        facts.append(_("Open since %(when)s") % {"when": when(item.waiting_since, reader)})
    if item.priority != WorkItem.Priority.NORMAL:
        facts.append(_("Priority: %(priority)s") % {"priority": item.get_priority_display()})
    return facts


def history_of(intent: Intent) -> list[str]:
    """A manager is told all that was tried. Anyone else is told only what they themselves said."""
    concern, reader = intent.concern, intent.recipient
    if intent.kind in (Kind.ESCALATE, Kind.APPROVAL, Kind.REPORT):
        return compose_escalation_brief(outreach_history(concern, before=intent), reader)
    if intent.reason == Reason.DATE_PASSED:
        promise = concern.answers.meaningful().filter(person=reader, meaning=Meaning.LATER).last()
        if promise and promise.until:
            return [_("The date you gave: %(when)s") % {"when": when(promise.until, reader)}]
    return []


def outreach_history(concern: Concern, before: Intent) -> list[Intent | Answer]:
    attempts = concern.intents.filter(
        pk__lt=before.pk, kind__in=Intent.QUESTIONS, status__in=(Intent.Status.SENT, Intent.Status.UNREACHABLE)
    ).exclude(void_reason=Reason.WENT_LIVE, status=Intent.Status.UNREACHABLE)
    answers = concern.answers.filter(is_retracted=False)
    # An answer comes before the step that it caused at the same instant.
    return sorted([*answers, *attempts], key=_time_of)


def compose_escalation_brief(history: Iterable[Intent | Answer], reader: Person) -> list[str]:
    """What was tried and when, a line each, from records and conclusions alone."""
    lines = [f"{when(_time_of(step), reader)} {_line(step, reader)}" for step in history]
    if len(lines) > LONGEST_HISTORY:
        return [lines[0], "…", *lines[2 - LONGEST_HISTORY :]]
    return lines


def _time_of(step: Intent | Answer) -> datetime:
    return step.recorded_at if isinstance(step, Answer) else step.sent_at or step.created_at


def _line(step: Intent | Answer, reader: Person) -> str:
    if isinstance(step, Answer):
        return _("%(name)s: %(conclusion)s") % {"name": step.person, "conclusion": conclusion(step, reader)}
    if step.status == Intent.Status.UNREACHABLE:
        return _("I could not reach %(name)s") % {"name": step.recipient}
    return {
        Kind.ASK: _("I asked %(name)s"),
        Kind.REMIND: _("I reminded %(name)s"),
        Kind.ESCALATE: _("I turned to %(name)s"),
        Kind.APPROVAL: _("I asked %(name)s for approval"),
    }[Kind(step.kind)] % {"name": step.recipient}


def conclusion(answer: Answer, reader: Person) -> str:
    if answer.meaning == Meaning.LATER and answer.until:
        return _("expected by %(when)s") % {"when": when(answer.until, reader)}
    if answer.meaning == Meaning.BLOCKED and answer.colleague:
        return _("waiting for %(name)s") % {"name": answer.colleague}
    if answer.meaning == Meaning.HAND_TO:
        return _("handed to %(name)s") % {"name": answer.colleague}
    if answer.meaning == Meaning.DONE and answer.concern.item.is_silence:
        return _("All is well")
    return str(answer.get_meaning_display())


def notice_of(intent: Intent) -> str:
    """Nobody is surprised by what we do next (L1, Z2, Z3)."""
    if manager := escalation.manager_to_report_to(intent):
        return _("I will let %(name)s know that I have asked you.") % {"name": manager}
    if intent.kind == Kind.APPROVAL:
        wait = _working_hours(Policy.current().approval_expiry_hours)
        return _("Your approval counts once, and this request lapses after %(wait)s.") % {"wait": wait}
    if intent.kind == Kind.ASK and intent.concern.item.is_silence:
        return _("You need not answer. I will not remind you, and nobody is told that I asked.")
    if intent.kind != Kind.REMIND:
        return ""
    if not may_escalate(intent.concern.item):
        return _("If I hear nothing, I will leave it at that and tell no manager.")
    policy = Policy.current()
    if is_emergency(intent.concern.item, policy):
        wait = _minutes(policy.emergency_timeout_minutes)
    else:
        wait = _working_hours(escalation.reply_timeout_hours(intent.recipient, policy))
    if seat := escalation.next_seat(intent.turn):
        return _("If I hear nothing within %(wait)s, I will ask %(name)s to help.") % {
            "wait": wait,
            "name": seat.person,
        }
    return _("If I hear nothing within %(wait)s, I will stop asking, and HR will see it as stalled.") % {"wait": wait}


def _working_hours(hours: float) -> str:
    return _minutes(hours * 60) if hours < 1 else _("%(hours)g working hours") % {"hours": hours}


def _minutes(minutes: float) -> str:
    return _("%(minutes)g min") % {"minutes": round(minutes, 1)}


def introduction() -> str:
    """W1: said on a person's first card."""
    return _(
        "Hello, I am Qinghai. I help keep work moving. I see the work items, group chats and meeting notes "
        "that the company has connected, and not your private chats. What you write to me can be read by HR "
        "and the system's administrators; managers get only conclusions. If pay or someone's continued employment "
        "comes up, I stop, and tell %(name)s who raised which kind of topic."
    ) % {"name": sensitive_recipient(Policy.current()) or _("the boss")}


def explanation(intent: Intent) -> str:
    """The recorded answer to "why was I contacted?"."""
    reasons = [intent.reason] if intent.kind == Kind.SENSITIVE else [intent.concern.topic, intent.reason]
    because = " ".join(str(Reason(reason).label) for reason in dict.fromkeys(reasons))
    section = intent.sections.earliest("pk")
    return "\n".join(
        filter(None, [_("“%(title)s”: %(because)s") % {"title": section.title, "because": because}, section.details])
    )
