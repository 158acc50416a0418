"""One concern as a story: what we heard, what we decided and why, what was said, and what came back."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import Any

from django.db.models import Prefetch, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from concerns.assessment import Ground
from concerns.models import Concern, Decision, Level
from concerns.reasons import Reason
from console.item_changes import describe_changes
from facts.models import Fact
from outreach.models import Answer, Message, Section, TeamHold
from people.org import team_of

Action, Meaning = Decision.Action, Answer.Meaning

# Times can tie, and rows of different tables share no counter. So a cause is put just before its first effect.
ASKING_A_COLLEAGUE = {Reason.NAMED_BLOCKER, Reason.HANDED_OVER, Reason.OTHER_DEPARTMENT, Reason.DELICATE}
# An answer that is not listed goes before the first decision of its instant.
EFFECTS_OF_ANSWERS: dict[str, set[Any]] = {
    Meaning.DONE: {Reason.SAID_DONE, Reason.UNBLOCKED, Reason.PEACE},
    Meaning.LATER: {Reason.NEW_DATE, Reason.REPEATED_DELAY},
    Meaning.BLOCKED: {Reason.NEEDS_HELP, Reason.CIRCLE, *ASKING_A_COLLEAGUE},
    Meaning.NOT_MINE: {Reason.NOT_MINE},
    Meaning.NOT_A_PROMISE: {Reason.NOT_A_PROMISE},
    Meaning.TAKE: {Reason.TAKEN},
    Meaning.DISMISS: {Reason.DISMISSED},
    Meaning.HAND_TO: ASKING_A_COLLEAGUE,
    Meaning.APPROVE: ASKING_A_COLLEAGUE,
    Meaning.REJECT: {Reason.APPROVAL_REFUSED},
    Meaning.UNCLEAR: {Reason.AWAITING_ANSWER, Reason.SENSITIVE},
}
CLOSED_BY_PEOPLE = {Reason.NOT_A_PROMISE, Reason.SAID_DONE, Reason.DISMISSED, Reason.BACKLOG_IGNORED, Reason.SENSITIVE}
FIRST, LAST = 0, float("inf")


@dataclass
class Entry:
    """`kind` names the template in console/timeline/ that tells it."""

    kind: str
    at: datetime
    place: float
    subject: Any
    details: list[Any] = field(default_factory=list)
    look: str = ""

    @property
    def template(self) -> str:
        return f"console/timeline/{self.kind}.html"


def timeline(concern: Concern, cards: QuerySet[Message]) -> list[Entry]:
    """Every step is told, but its wording only if it went on one of `cards`."""
    decisions = _decisions(concern, cards)
    answers = list(_answer_entries(concern, decisions))
    causes = [
        *_fact_entries(concern, decisions),
        *answers,
        *_status_entries(concern, answers),
        *_hold_entries(concern, decisions),
    ]
    # The sort is stable, so a cause stays ahead of the decision whose place it shares.
    entries = sorted([*causes, *_decision_entries(concern, decisions)], key=lambda entry: (entry.at, entry.place))
    return _fold_activity(entries)


def _decisions(concern: Concern, cards: QuerySet[Message]) -> list[Decision]:
    """The concern's own, and those to leave its item alone since the concern before it."""
    own = concern.decisions.values_list("pk", flat=True)
    opened = own.first() or 0
    earlier = concern.item.decisions.filter(concern__lt=concern.pk, action=Action.CLOSED).last()
    left_alone = Q(concern=None, pk__lt=opened, pk__gt=earlier.pk if earlier else 0)
    readable = cards.filter(sections__intent__concern=concern, in_reply_to=None)
    sections = Prefetch("intent__sections", Section.objects.filter(message__in=readable).select_related("message"))
    return list(
        concern.item.decisions.filter(Q(concern=concern) | left_alone)
        .select_related("person", "intent__recipient", "intent__about", "intent__seat")
        .prefetch_related(sections)
    )


def _decision_entries(concern: Concern, decisions: list[Decision]) -> list[Entry]:
    """All that befell one message is folded under the step that decided on it."""
    entries = []
    steps: dict[int, Entry] = {}
    opening = next((each for each in decisions if each.action == Action.OPENED), None)
    for decision in decisions:
        if decision.intent_id is None:
            is_start = decision == opening
            if is_start:
                entries.append(Entry("opened", decision.at, decision.pk, decision, _assessment(concern)))
            else:
                entries.append(
                    Entry("decision", decision.at, decision.pk, decision, [_heading(decision)], decision.action)
                )
        elif decision.intent_id in steps:
            steps[decision.intent_id].details.append(decision)
        else:
            steps[decision.intent_id] = Entry("step", decision.at, decision.pk, decision.intent)
    return [*entries, *steps.values()]


def _heading(decision: Decision) -> str:
    """Any action and any reason can be told by their labels. These few only read better."""
    if decision.reason == Reason.BACKLOG_FOLLOWED:
        return _("It was taken out of the backlog")
    headings: dict[str, str] = {
        Action.LEFT_ALONE: "",
        Action.WAITED: "",
        Action.STALLED: _("The follow-up stalled"),
        Action.CLOSED: _("The follow-up ended"),
    }
    return headings.get(decision.action, decision.get_action_display())


def _assessment(concern: Concern) -> list[tuple[str, object]]:
    scores = concern.assessment
    shown = {
        "impact": (_("Impact"), Level(scores["impact"]).label),
        "urgency": (_("Urgency"), Level(scores["urgency"]).label),
        "continuity": (_("Needs a person"), _("Yes") if scores["continuity"] else _("No")),
        "confidence": (_("Confidence"), f"{scores['confidence']:.0%}"),
        "scope": (_("Whom to ask"), concern.owner),
    }
    grounds = scores.get("grounds", {})
    return [
        (label, f"{score} · {Ground(grounds[name]).label}" if name in grounds else score)
        for name, (label, score) in shown.items()
    ]


def _fact_entries(concern: Concern, decisions: list[Decision]) -> Iterator[Entry]:
    news = Q(fact_type__in=[Fact.Type.ITEM, Fact.Type.ACTIVITY])
    if concern.closed_at:
        news &= Q(recorded_at__lte=concern.closed_at)
    found = concern.item.facts.filter(fact_type=Fact.Type.SCHEDULE_TRIGGER, recorded_at__lte=concern.opened_at)
    if earlier := concern.item.concerns.filter(pk__lt=concern.pk).last():
        found = found.filter(recorded_at__gt=earlier.closed_at)
    facts = list(concern.item.facts.filter(news | Q(pk__in=found)).select_related("person"))
    closing = decisions[-1] if not concern.is_open and concern.reason not in CLOSED_BY_PEOPLE else None
    for index, fact in enumerate(facts):
        ends_it = closing and fact == facts[-1] and index > 0 and fact.fact_type != Fact.Type.SCHEDULE_TRIGGER
        place = closing.pk if closing and ends_it else FIRST
        if fact.fact_type == Fact.Type.ITEM:
            is_first = "title" in fact.content and index == 0
            yield Entry("reported" if is_first else "changed", fact.recorded_at, place, fact, describe_changes(fact))
        else:
            yield Entry(fact.fact_type, fact.recorded_at, place, fact, [fact])


def _answer_entries(concern: Concern, decisions: list[Decision]) -> Iterator[Entry]:
    steps = {each.intent_id: each.pk for each in decisions if each.action == Action.INTENDED}
    answers = list(concern.answers.select_related("person", "colleague", "fact"))
    entries, taken = [], set()
    for answer in answers:
        effects = (
            each.pk
            for each in decisions
            if each.at == answer.recorded_at
            and each.reason in EFFECTS_OF_ANSWERS.get(answer.meaning, {each.reason})
            and each.pk > steps.get(answer.question_id, FIRST)
            and each.pk not in taken
        )
        taken.add(place := next(effects, LAST))
        entries.append(Entry("answer", answer.recorded_at, place, answer))
    # An answer with no effect of its own still comes before the next one.
    for entry, following in reversed(list(pairwise(entries))):
        if entry.at == following.at:
            entry.place = min(entry.place, following.place)
    yield from entries


def _status_entries(concern: Concern, answers: list[Entry]) -> Iterator[Entry]:
    """Each follows the answer that it was drawn from."""
    by_fact = {entry.subject.fact_id: entry for entry in answers if entry.subject.fact_id}
    earlier = concern.item.concerns.filter(pk__lt=concern.pk).values_list("closed_at", flat=True).last()
    for status in concern.item.statuses.filter(is_withdrawn=False).select_related("person"):
        if not (status.words or status.expected_at):
            continue
        if answer := by_fact.get(status.fact_id):
            yield Entry("status", answer.at, answer.place, status)
        elif not (earlier and status.said_at <= earlier) and not (
            concern.closed_at and status.said_at > concern.closed_at
        ):
            yield Entry("status", status.said_at, LAST, status)


def _hold_entries(concern: Concern, decisions: list[Decision]) -> Iterator[Entry]:
    """Whose holds kept its messages back, and when one was lifted (G7)."""
    held = [each.intent for each in decisions if each.reason == Reason.TEAM_HOLD and each.intent]
    if not held:
        return
    start = min(each.at for each in decisions if each.reason == Reason.TEAM_HOLD)
    end = max(each.sent_at or concern.closed_at or timezone.now() for each in held)
    people = {concern.owner_id, *(pk for each in held for pk in (each.recipient_id, each.about_id))}
    holds = TeamHold.objects.filter(created_at__lte=end, until__gt=start).exclude(lifted_at__lt=start)
    for hold in holds.select_related("manager").order_by("pk"):
        if people & team_of(hold.manager):
            yield Entry("hold", max(hold.created_at, start), LAST, hold)
            if hold.lifted_at and hold.lifted_at <= end:
                yield Entry("lifted", hold.lifted_at, LAST if hold.lifted_at == start else FIRST, hold)


def _fold_activity(entries: list[Entry]) -> list[Entry]:
    folded: list[Entry] = []
    for entry in entries:
        if folded and entry.kind == folded[-1].kind == Fact.Type.ACTIVITY:
            folded[-1].details += entry.details
        else:
            folded.append(entry)
    return folded
