"""A large company after a year of use. For each person there are 10 work items, 3 concerns and 100 facts."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from django.db import transaction
from django.utils import timezone

from concerns.models import Concern, Decision, Intent, Level, Turn
from concerns.reasons import Reason
from connectors.models import ModelCall
from facts.models import Fact, WorkItem, WorkStatus
from outreach.models import Answer, Message, Section
from people.models import ChannelBinding, Department, Person, Policy
from sandbox.bench.rows import insert, roomy_cache, stored

SPAN_OF_CONTROL = 10
ITEMS_A_PERSON, FACTS_AN_ITEM = 10, 10
PROJECT_SIZE = 50
YEAR = timedelta(days=365)
ASSESSMENT = {"impact": Level.MEDIUM, "urgency": Level.LOW, "continuity": True, "confidence": 1}
HOLDS = (Reason.GATHERING, Reason.OUTSIDE_HOURS, Reason.COOLDOWN, Reason.DAILY_LIMIT)
ACTIVITY = json.dumps({"kind": "comment", "summary": "更新了进度,等待联调结果。"})


@dataclass(frozen=True)
class Work:
    id: str
    owner: int
    at: datetime
    is_open: bool


def person_id(number: int) -> str:
    return f"p{number:06}"


def manager_of(number: int) -> int:
    """Person 0 is the boss, 1 to 10 report to them, 11 to 20 to person 1, and so on."""
    return max(number - 1, 0) // SPAN_OF_CONTROL


def fill(people: int) -> None:
    random, start, total = Random(0), timezone.now() - YEAR, people * ITEMS_A_PERSON
    work = [
        Work(f"T{n:07}", random.randrange(people), start + YEAR * n / total, n >= total * 0.9) for n in range(total)
    ]
    with roomy_cache(), transaction.atomic():
        Policy.objects.update_or_create(pk=1, defaults={"mode": Policy.Mode.LIVE})
        fill_people(people)
        _fill_work(work)
        _fill_concerns([each for n, each in enumerate(work) if n % 10 < 3], random)


def plan_ahead() -> None:
    """Open work gains projects of 50 items. Of that with no concern, half is still to come, and depends on the rest."""
    items = WorkItem.objects.filter(state=WorkItem.State.OPEN).order_by("owner", "pk")
    rows, late = list(items), set(items.exclude(concerns=None).values_list("pk", flat=True))
    for n, item in enumerate(rows):
        item.project = f"项目{n // PROJECT_SIZE}"
        if item.pk not in late and n % 2:
            item.due_at = timezone.now() + timedelta(days=n % 59 + 1)
            item.depends_on = [rows[n - 1].pk] if n % 4 == 1 else []
    WorkItem.objects.bulk_update(rows, ["project", "due_at", "depends_on"], batch_size=200)
    said = ((item.pk, item.owner_id) for item in rows if item.pk in late)
    insert(WorkStatus, "item person", said, progress="完成约八成", cause="等待联调环境")


def fill_people(people: int) -> None:
    """The boss and the two levels below each lead a department."""
    heads = range(min(people // SPAN_OF_CONTROL, 111))
    insert(Department, "id name parent", ((n + 1, f"部门{n}", manager_of(n) + 1 if n else None) for n in heads))

    def department(number: int) -> int:
        return number + 1 if number in heads else department(manager_of(number))

    rows = ((person_id(n), f"同事{n}", person_id(manager_of(n)) if n else None, department(n)) for n in range(people))
    insert(Person, "person_id display_name report_to department", rows)
    insert(ChannelBinding, "person channel_id", ((person_id(n), f"ou_{n}") for n in range(people)))


def _fill_work(work: list[Work]) -> None:
    items = (
        (each.id, f"任务 {each.id}", person_id(each.owner), stored(each.at), "open" if each.is_open else "done")
        for each in work
    )
    insert(WorkItem, "id title owner due_at state", items)
    insert(Fact, "fact_type content key item person occurred_at recorded_at", _facts(work), source="api")


def _facts(work: list[Work]) -> Iterator[tuple[object, ...]]:
    for each in work:
        at, owner = stored(each.at), person_id(each.owner)
        yield "item", json.dumps({"title": f"任务 {each.id}"}), each.id, each.id, None, at, at
        for n in range(FACTS_AN_ITEM - 1):
            yield "activity", ACTIVITY, f"{each.id}:{n}", each.id, owner, at, at


def _fill_concerns(late: list[Work], random: Random) -> None:
    concerns: list[tuple[object, ...]] = []
    steps: list[tuple[int, Work, str, str, str | None]] = []
    answers = []
    for pk, each in enumerate(late, start=1):
        owner = person_id(each.owner)
        ladder = [("ask", owner), ("remind", owner), ("escalate", person_id(manager_of(each.owner)))]
        ladder = ladder[: random.choice((1, 1, 2, 3))]
        steps += [(pk, each, kind, to, stored(each.at + timedelta(hours=4 * n))) for n, (kind, to) in enumerate(ladder)]
        if not each.is_open:
            end = ("closed", Reason.ITEM_DONE, stored(each.at + timedelta(hours=12 + random.expovariate(1 / 40))))
            answers.append((pk, pk, len(steps), ladder[-1][1]))
        elif len(ladder) == 3:
            end = ("stalled", Reason.CHAIN_EXHAUSTED, None)
        else:
            end = ("waiting", Reason.AWAITING_ANSWER, None)
        concerns.append((pk, each.id, owner, ladder[-1][1], stored(each.at), *end))
    names = "id item owner holder opened_at state reason closed_at"
    insert(Concern, names, concerns, topic=Reason.OVERDUE, assessment=ASSESSMENT)
    insert(Turn, "id concern person", ((row[0], row[0], row[2]) for row in concerns), reason=Reason.OVERDUE)
    _fill_messages(steps, random)
    insert(Answer, "concern turn question person", answers, meaning=Answer.Meaning.DONE)


def _fill_messages(steps: list[tuple[int, Work, str, str, str | None]], random: Random) -> None:
    """Each step is held back once, written by the model, and sent on a card of its own."""
    intents, cards, sections, decisions, calls = [], [], [], [], []
    for pk, (concern, work, kind, to, at) in enumerate(steps, start=1):
        intents.append((pk, concern, concern, kind, to, person_id(work.owner), at, at))
        cards.append((pk, str(pk), to, at, at, random.choice((None, None, None, True, True, False))))
        sections.append((pk, pk, f"任务 {work.id}"))
        decisions.append((work.id, concern, pk, Decision.Action.INTENDED, Reason.OVERDUE, to, at))
        decisions.append((work.id, concern, pk, Decision.Action.HELD, random.choice(HOLDS), to, at))
        calls.append((at,))
    names = "id concern turn kind recipient about created_at sent_at"
    insert(Intent, names, intents, status=Intent.Status.SENT, reason=Reason.OVERDUE, urgency=Level.LOW)
    names = "id key recipient created_at left_at was_useful"
    insert(Message, names, cards, status=Message.Status.SENT, lane=Message.Lane.ORDINARY)
    insert(Section, "message intent title", sections, wording="这项任务已经过期,现在进展如何?", author="model")
    insert(Decision, "item concern intent action reason person at", decisions)
    call = {"purpose": "compose", "tokens_in": 600, "tokens_out": 80, "duration": timedelta(seconds=2), "outcome": "ok"}
    insert(ModelCall, "called_at", calls, **call)
