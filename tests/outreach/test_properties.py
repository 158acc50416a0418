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
from qinghai.intake import receive_feishu_event
from sandbox.scenario import Colleague
from sandbox.world import world_at
from tests.story import at, change

SEEDS = [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, int(os.environ.get("QINGHAI_TEST_SEEDS", 3))))]
END = at("23 19:00")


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
        happenings = [self.new_item, self.edit, self.press, self.say, self.reorganise, self.trouble, self.switch]
        while (moment := timezone.now() + timedelta(minutes=self.dice.choice([1, 7, 45, 120, 400]))) < END:
            self.world.run_until(moment)
            self.dice.choices(happenings, weights=[5, 2, 10, 2, 1, 1, 0.3])[0]()
            self.world.settle()
            assert_every_open_concern_has_a_next_step()

    def anyone(self):
        return self.dice.choice(list(self.people))

    def new_item(self):
        self.items.append(f"T{len(self.items)}")
        self.world.item(
            self.items[-1],
            title=f"第{len(self.items)}项工作",
            owner=self.anyone(),
            kind=self.dice.choice(["task"] * 4 + ["incident", "approval"]),
            priority=self.dice.choice(["normal", "normal", "high", "critical"]),
            due=(timezone.now() - timedelta(hours=self.dice.randint(0, 80))).isoformat(),
        )

    def edit(self):
        if self.items:
            item = self.dice.choice(self.items)
            if fields := self.dice.choice([{"state": "done"}, {"state": "open"}, {"owner": self.anyone()}, None]):
                self.world.item(item, **fields)
            else:
                self.world.activity(self.anyone(), item)

    def press(self):
        feishu = self.world.feishu
        if recent := [message for message in feishu.messages if feishu.controls(message.content)][-6:]:
            message = self.dice.choice(recent)
            control = self.dice.choice(feishu.controls(message.content))
            option = None
            if control["tag"] == "picker_datetime":
                option = timezone.now() + timedelta(hours=self.dice.randint(-1, 20))
            elif control["tag"] == "select_person":
                option = self.dice.choice(control["options"])["value"]
            response = receive_feishu_event(feishu.press_event(message.open_id, message, control, option))
            feishu.apply_response(message, response)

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


def assert_every_open_concern_has_a_next_step():
    for concern in open_concerns().exclude(state="stalled"):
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
    cards, last_heard = defaultdict(dict), {}
    for line in lines:
        person = week.people[line.to]
        local = line.at.astimezone(ZoneInfo(person.timezone))
        is_emergency = line.about in emergencies and line.kind in ("ask", "remind", "escalate")
        assert person.interaction_policy.allow_proactive_ping, line
        assert not any(start <= line.at < end for start, end in person.leave), line
        if not is_emergency:
            assert local.weekday() < 5, line
            assert time(9) <= local.time() < time(19), line
            assert line.at - last_heard.get((line.to, line.about), at("01 00:00")) >= timedelta(hours=4), line
        last_heard[line.to, line.about] = line.at
        cards[line.to, is_emergency][line.message] = local
    for (person, is_emergency), times in cards.items():
        limit = 4 if is_emergency else week.people[person].interaction_policy.max_proactive_contacts_per_day or 3
        assert max(Counter(local.date() for local in times.values()).values()) <= limit, person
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


@pytest.mark.parametrize("seed", SEEDS)
def test_the_promises_hold_through_a_random_week(db, feishu, seed):
    with world_at(at("16 08:00"), feishu) as world:
        week = Week(world, seed)
        week.live()
        lines = [line for line in world.transcript() if line.kind != "reply"]

        assert_the_gate_held(week, lines)
        assert_nobody_was_skipped(week)
        keys = [message.uuid for message in feishu.messages]
        assert len(keys) == len(set(keys))
        assert not Message.objects.filter(status="withdrawn", key__in=keys).exists()
