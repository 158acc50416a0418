"""Random companies live through random weeks. QINGHAI_TEST_SEEDS=200 tries more of them."""

import os
import random
from collections import Counter, defaultdict
from datetime import time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from concerns.lifecycle import open_concerns
from concerns.models import Intent
from facts.models import WorkItem
from outreach.models import Message
from people.models import Person
from sandbox.feishu.cards import fields_beside
from sandbox.scenario import Colleague
from sandbox.world import world_at
from tests.story import at, change

SEEDS = range(int(os.environ.get("QINGHAI_TEST_SEEDS", 3)))
END = at("23 19:00")
ASIDES = ("useful", "not_useful", "why")
SENSITIVE_NOTE = "不涨薪就不做了"


class Week:
    """Keeps its own record of who works when and for whom, so that the checks owe nothing to the product."""

    def __init__(self, world, seed):
        self.world, self.dice = world, random.Random(seed)
        self.people, self.items = {}, []
        self.charts = [(timezone.now(), {})]
        for number in range(self.dice.randint(4, 9)):
            self.people[f"p{number}"] = self.someone(number)
        world.people(*self.people.values())
        self.charts[0][1].update({each.id: each.report_to for each in self.people.values()})
        world.policy(mode="live", daily_outreach_limit=3, daily_emergency_limit=4)

    def someone(self, number):
        dice = self.dice
        away = at("16 09:00") + timedelta(hours=dice.randint(0, 120))
        return Colleague(
            id=f"p{number}",
            name=f"同事{number}",
            org_level="employee" if number else "boss",
            report_to=f"p{dice.randrange(max(0, number - 3), number)}" if number else None,
            department=dice.choice(["研发部", "研发部", "市场部"]),
            timezone=dice.choice(["Asia/Shanghai"] * 4 + ["Europe/London", "America/Los_Angeles"]),
            leave=[(away, away + timedelta(hours=dice.randint(3, 70)))] if dice.random() < 0.3 else [],
            delegate=f"p{dice.randrange(number)}" if number and dice.random() < 0.5 else None,
            interaction_policy={
                "allow_proactive_ping": dice.random() > 0.1,
                "max_proactive_contacts_per_day": dice.choice([None, None, 1, 2]),
                "reply_timeout_hours": dice.choice([None, 0.5, 2]),
            },
        )

    def live(self):
        happenings = {self.new_item: 5, self.edit: 2, self.press: 14, self.say: 2, self.nudge: 2}
        happenings |= {self.reorganise: 1, self.trouble: 1, self.switch: 0.3}
        while (moment := timezone.now() + timedelta(minutes=self.dice.choice([1, 7, 45, 120, 400]))) < END:
            self.world.run_until(moment)
            self.dice.choices(list(happenings), list(happenings.values()))[0]()
            self.world.settle()
            assert_every_open_concern_has_a_next_step()

    def anyone(self):
        return self.dice.choice(list(self.people))

    def new_item(self):
        self.items.append(f"T{len(self.items)}")
        late = self.dice.choice([self.dice.randint(0, 80)] * 6 + [-30, 1000])
        self.world.item(
            self.items[-1],
            title=f"工作{100 + len(self.items)}",
            owner=self.anyone(),
            kind=self.dice.choice(["task"] * 4 + ["incident", "approval"]),
            priority=self.dice.choice(["normal", "normal", "high", "critical"]),
            due=(timezone.now() - timedelta(hours=late)).isoformat(),
        )

    def edit(self):
        if self.items:
            item = self.dice.choice(self.items)
            if fields := self.dice.choice([{"state": "done"}, {"state": "open"}, {"owner": self.anyone()}, None]):
                self.world.item(item, **fields)
            else:
                self.world.activity(self.anyone(), item)

    def press(self):
        """Any control, as the card is now or as it was sent, and on through whatever menu or form that opens."""
        feishu, dice = self.world.feishu, self.dice
        if not (recent := [message for message in feishu.messages if feishu.controls(message.content)][-6:]):
            return
        message = dice.choice(recent)
        card = dice.choice([message.content, message.current_content])
        while controls := [each for each in feishu.controls(card) if value_of(each)["do"] not in ASIDES]:
            control = dice.choice(controls)
            for _press in range(dice.choice([1, 1, 1, 2])):
                filled = self.fill_in(fields_beside(control, message.current_content, message.content))
                self.world.use(message.open_id.removeprefix("ou_"), message, control, **filled)
            if value_of(control)["do"] != "open" and dice.random() < 0.7:
                return
            assert_every_open_concern_has_a_next_step()
            card = message.current_content

    def fill_in(self, fields):
        dice, filled = self.dice, {}
        for field in [each for each in fields if dice.random() < 0.7]:
            kind = field["name"].partition("_")[0]
            if kind == "time":
                filled[kind] = timezone.now() + timedelta(hours=dice.randint(-1, 20))
            elif kind == "person":
                filled[kind] = dice.choice(field["options"])["value"]
            elif kind == "note":
                filled[kind] = dice.choice([f"还差{dice.randint(1, 99)}个接口"] * 9 + [SENSITIVE_NOTE])
        return filled

    def nudge(self):
        if self.items:
            item = WorkItem.objects.select_related("owner").get(pk=self.dice.choice(self.items))
            if managers := list(self.managers(item.owner_id, END)):
                self.world.say(self.dice.choice(managers), f"/nudge {item.owner.display_name} {item.title}")

    def say(self):
        self.world.say(self.anyone(), self.dice.choice(["嗯"] * 9 + ["要裁员吗"]), deliveries=self.dice.randint(1, 2))

    def reorganise(self):
        number = self.dice.randrange(1, len(self.people))
        move = {f"p{number}": f"p{self.dice.randrange(number)}"}
        self.charts.append((timezone.now(), self.charts[-1][1] | move))
        change(self.world, f"p{number}", report_to=move[f"p{number}"])

    def trouble(self):
        feishu = self.world.feishu
        feishu.lose_next_reply()
        if self.dice.random() < 0.4:
            feishu.down()
            self.world.run_until(timezone.now() + timedelta(minutes=self.dice.choice([3, 70])))
            feishu.up()

    def switch(self):
        self.world.policy(mode=self.dice.choice(["draft", "paused"]))
        self.world.run_until(timezone.now() + timedelta(hours=self.dice.randint(1, 8)))
        self.world.policy(mode="live")

    def managers(self, person, moment):
        chart = next(chart for since, chart in reversed(self.charts) if since < moment)
        while person := chart[person]:
            yield person


def value_of(control):
    return control["behaviors"][0]["value"]


def assert_every_open_concern_has_a_next_step():
    for concern in open_concerns().exclude(state__in=["stalled", "backlog"]):
        if concern.state == "contacting":
            step = concern.intents.get(kind__in=Intent.QUESTIONS, status__in=Intent.UNSENT)
            in_flight = Message.objects.filter(
                recipient=step.recipient, status__in=Message.IN_FLIGHT, due_at__isnull=False
            )
            assert step.check_at or in_flight.exists(), concern
        else:
            assert concern.due_at > timezone.now(), concern


def assert_the_gate_held(week, lines):
    emergencies = set(WorkItem.objects.filter(kind="incident", priority="critical").values_list("pk", flat=True))
    cards, heard = defaultdict(dict), defaultdict(list)
    for line in lines:
        person = week.people[line.to]
        local = line.at.astimezone(ZoneInfo(person.timezone))
        is_emergency = line.about in emergencies and line.kind in ("ask", "remind", "escalate")
        assert person.interaction_policy.allow_proactive_ping, line
        assert not any(start <= line.at < end for start, end in person.leave), line
        if not is_emergency:
            assert local.weekday() < 5, line
            assert time(9) <= local.time() < time(19), line
            earlier = [each for each in heard[line.to, line.about] if (each.kind, line.kind) != ("report", "escalate")]
            is_passed_on = line.kind in ("decision", "question", "answer") or not line.about
            assert is_passed_on or all(line.at - each.at >= timedelta(hours=4) for each in earlier), line
        heard[line.to, line.about].append(line)
        cards[line.to, is_emergency][line.message] = local
    incidents = set(WorkItem.objects.filter(kind="incident").values_list("pk", flat=True))
    on_incidents = {line.message for line in lines if line.about in incidents}
    for (person, is_emergency), times in cards.items():
        limit = 4 if is_emergency else week.people[person].interaction_policy.max_proactive_contacts_per_day or 3
        today = Counter()
        for message, local in times.items():
            today[local.date()] += 1
            assert today[local.date()] <= limit + 4 * (message in on_incidents and not is_emergency), person
        assert is_emergency or all(b - a >= timedelta(minutes=10) for a, b in pairwise(times.values())), person
    assert max(Counter(line.message for line in lines).values()) <= 10


def assert_nobody_was_skipped(week):
    for escalation in Intent.objects.filter(kind="escalate", status="sent"):
        chain = list(week.managers(escalation.about_id, escalation.sent_at + timedelta(milliseconds=1)))
        if escalation.sent_at in [since for since, _ in week.charts]:
            continue
        earlier = escalation.turn.intents.filter(pk__lt=escalation.pk, status__in=["sent", "unreachable"])
        had_their_go = {person for pair in earlier.values_list("seat", "recipient") for person in pair}
        standing_in = {each for each in chain if Person.objects.get(pk=each).delegate_id in had_their_go}
        seat = min(chain.index(each) for each in chain if escalation.recipient_id in (each, week.people[each].delegate))
        assert set(chain[:seat]) <= had_their_go | standing_in, escalation
        assert seat < 2 or escalation.concern.item.is_important, escalation


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_the_promises_hold_through_a_random_week(db, feishu, seed):
    with world_at(at("16 08:00"), feishu) as world:
        week = Week(world, seed)
        week.live()
        lines = [line for line in world.transcript() if line.kind != "reply"]

        assert_the_gate_held(week, lines)
        assert_nobody_was_skipped(week)
        assert not [each for each in feishu.messages if SENSITIVE_NOTE in each.text + each.current_text]
        keys = [message.uuid for message in feishu.messages]
        assert len(keys) == len(set(keys))
        assert not Message.objects.filter(status="withdrawn", key__in=keys).exists()
