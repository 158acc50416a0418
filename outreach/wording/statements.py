"""What code says on a card: the facts, what was tried, and who else will hear.

The caller chooses the language, except in `words_of`. Nothing here reads anyone's words or a manager's notes (L6).
"""

from collections.abc import Iterable
from datetime import datetime

from django.utils import translation
from django.utils.translation import gettext as _

from concerns.danger import holds_up_lines
from concerns.models import Intent
from concerns.reasons import Reason
from concerns.titles import headline, sensitive_topic_in
from facts.models import WorkItem
from outreach.ladder import chain
from outreach.matter import Matter
from outreach.models import Answer
from outreach.policy import is_emergency
from outreach.snapshot import Snapshot
from outreach.wording.answers import conclusion, names, news_of
from outreach.wording.plain import plain_statement
from outreach.wording.words import Words
from people.company import Company
from people.models import Person
from people.times import when

Kind, Meaning = Intent.Kind, Answer.Meaning

LONGEST_HISTORY = 8


def words_of(snapshot: Snapshot, intent: Intent) -> Words:
    if (matter := snapshot.matter_of(intent)) is None or intent.kind == Kind.BRIEF:
        words = snapshot.notice_words[intent.pk]
        assert isinstance(words, Words), "a notice with nothing to say is dropped before it is worded"
        return words
    with translation.override(intent.recipient.language):
        facts = [] if intent.kind == Kind.SENSITIVE else facts_of(matter, intent.recipient)
        history, notice = _history(matter, intent), _notice(matter, intent)
        return Words(title_of(intent), plain_statement(matter, intent), facts, history, notice, news_of(matter, intent))


def title_of(intent: Intent) -> str:
    if intent.kind == Kind.SENSITIVE:
        return _("A sensitive topic")
    return headline(intent.subject.title) if intent.subject else ""


def facts_of(matter: Matter, reader: Person) -> list[str]:
    item = matter.item
    facts = [headline(item.project)] if item.project and not sensitive_topic_in(item.project, matter.policy) else []
    if matter.concern.owner != reader:
        facts.append(_("Owner: %(name)s") % {"name": matter.concern.owner})
    if item.requested_in:
        facts.append(_("%(name)s asked me to follow this up") % {"name": item.requested_in.person})
    if nudgers := [each.person for each in matter.nudges if each.person != reader]:
        facts.append(_("%(names)s would like to know") % {"names": names(nudgers)})
    if item.said_in:
        facts.append(
            _("Said in %(place)s, %(when)s") % {"place": item.said_in, "when": when(item.waiting_since, reader)}
        )
    if matter.concern.topic == Reason.FLAGGED and item.flagged_at:
        facts.append(
            _("Raised in %(place)s, %(when)s") % {"place": item.flagged_in, "when": when(item.flagged_at, reader)}
        )
    if matter.concern.topic in (Reason.OVERDUE, Reason.PROMISE_DUE, Reason.FLAGGED, Reason.NUDGED) and item.due:
        facts.append(_("Due %(when)s") % {"when": when(item.due, reader)})
    else:
        facts.append(_("Open since %(when)s") % {"when": when(item.waiting_since, reader)})
    if item.priority != WorkItem.Priority.NORMAL:
        facts.append(_("Priority: %(priority)s") % {"priority": item.get_priority_display()})
    return facts + holds_up_lines(item)


def _history(matter: Matter, intent: Intent) -> list[str]:
    """Only a manager is told all that was tried."""
    if intent.kind not in (Kind.ESCALATE, Kind.APPROVAL, Kind.REPORT):
        return []
    return compose_escalation_brief(outreach_history(matter, before=intent), intent.recipient)


def own_history(matter: Matter, intent: Intent) -> list[str]:
    """What its reader was asked, and has answered."""
    reader = intent.recipient
    steps = outreach_history(matter, before=intent)
    return compose_escalation_brief(
        (each for each in steps if reader == (each.person if isinstance(each, Answer) else each.recipient)), reader
    )


def outreach_history(matter: Matter, before: Intent) -> list[Intent | Answer]:
    def was_tried(each: Intent) -> bool:
        was_unreachable = each.status == Intent.Status.UNREACHABLE and each.void_reason != Reason.WENT_LIVE
        return each.kind in Intent.QUESTIONS and (each.status == Intent.Status.SENT or was_unreachable)

    # An answer comes before the step that it caused at the same instant.
    return sorted([*matter.answers, *filter(was_tried, matter.before(before))], key=_time_of)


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
        Kind.QUESTION: _("I put the question to %(name)s"),
        Kind.ESCALATE: _("I turned to %(name)s"),
        Kind.APPROVAL: _("I asked %(name)s for approval"),
    }[Kind(step.kind)] % {"name": step.recipient}


def _notice(matter: Matter, intent: Intent) -> str:
    """Nobody is surprised by what we do next (L1, Z2, Z3)."""
    if manager := chain.manager_to_report_to(matter, intent):
        return _("I will let %(name)s know that I have asked you.") % {"name": manager}
    if intent.kind == Kind.APPROVAL:
        wait = _working_hours(matter.policy.approval_expiry_hours)
        return _("Your approval counts once, and this request lapses after %(wait)s.") % {"wait": wait}
    if intent.reason == Reason.DECIDED and matter.concern.is_open:
        return _("You need answer only if that will not work.")
    if intent.kind != Kind.REMIND:
        return ""
    if intent.is_aside:
        return _("If I hear nothing, I will let %(names)s know.") % {"names": names(matter.askers)}
    if not matter.may_escalate:
        return _("If I hear nothing, I will leave it at that and tell no manager.")
    policy = matter.policy
    if is_emergency(matter.item, policy):
        wait = _minutes(policy.emergency_timeout_minutes)
    else:
        wait = _working_hours(chain.reply_timeout_hours(intent.recipient, policy))
    # L7: the top of a chain is warned of nothing.
    if (seat := chain.next_seat(matter, matter.turn_of(intent))) is None:
        return ""
    if chain.has_climbed_lately(matter):
        return _("If it is not settled within %(wait)s, I will list it for %(name)s.") % {
            "wait": wait,
            "name": seat.person,
        }
    return _("If it is not settled within %(wait)s, I will ask %(name)s to help.") % {"wait": wait, "name": seat.person}


def _working_hours(hours: float) -> str:
    return _minutes(hours * 60) if hours < 1 else _("%(hours)g working hours") % {"hours": hours}


def _minutes(minutes: float) -> str:
    return _("%(minutes)g min") % {"minutes": round(minutes, 1)}


def introduction(company: Company) -> str:
    """W1: said on a person's first card."""
    return _(
        "Hello, I am Qinghai. I help keep work moving. I see the work items, group chats and meeting notes that the "
        "company has connected, and not your private chats. From your replies I pass on only where the work stands, "
        "to managers and to colleagues who ask or are asked about it; you see that first, and can correct or "
        "withhold it. A note on a card is passed on as you typed it. HR can read your replies, unless they touch on "
        "something private. If pay or someone's continued employment comes up, I stop, and tell %(name)s who raised "
        "which kind of topic, unless you take it back in time."
    ) % {"name": company.sensitive_recipient or _("the boss")}


def explanation(intent: Intent) -> str:
    """The recorded answer to "why was I contacted?"."""
    reasons = (
        [intent.concern.topic, intent.reason] if intent.concern and intent.kind != Kind.SENSITIVE else [intent.reason]
    )
    because = " ".join(str(Reason(reason).label) for reason in dict.fromkeys(reasons))
    section = intent.sections.earliest("pk")
    return "\n".join(
        filter(None, [_("“%(title)s”: %(because)s") % {"title": section.title, "because": because}, section.details])
    )
