from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from concerns.models import Concern, Intent
from facts.log import write_fact
from facts.models import Fact, InboxEntry, Source
from operations import audit, stuck
from operations.models import Finding
from outreach.models import Message
from people.models import Change, Person
from skills.models import Request, Run
from stages.heartbeats import beat
from stages.registry import stages
from tests.factories import UserFactory
from tests.story import asked, at, cards, change, overdue, sent

QUARTER, GATHERING = timedelta(minutes=15), timedelta(minutes=10)


@pytest.fixture(autouse=True)
def admin(world):
    user = UserFactory(is_superuser=True, is_staff=True)
    Person.objects.filter(pk="chen").update(user=user)
    return user


def review(alive=("scheduler", "scan", "listener")):
    for name in alive:
        beat(name)
    audit.self_review()


def audits(world, count=2, **options):
    for _ in range(count):
        world.run_until(timezone.now() + QUARTER)
        review(**options)
    world.run_until(timezone.now() + GATHERING)


def notices(world):
    return [message.text for message in cards(world, "chen")]


def give_up_on_a_fact():
    fact = write_fact(Fact.Type.ACTIVITY, source="tests", content={})
    InboxEntry.objects.filter(fact=fact).update(due_at=None)
    return fact


def leave_a_send_unknown(world):
    asked(world)
    Message.objects.update(status="unknown")


def leave_a_run_running(world):
    fact = write_fact(Fact.Type.ACTIVITY, source="tests", content={})
    request = Request.objects.create(person_id="zhang", fact=fact, status="ended")
    Run.objects.create(request=request, person_id="zhang", status="running", started_at=at("16 06:00"))


def lose_a_card(world):
    overdue(world)
    world.run_until(at("16 12:05"))
    Intent.objects.update(status="carded", check_at=None)


def test_a_healthy_company_hears_nothing_whatever_its_matters_wait_for(world):
    for mode, until in [("draft", "16 12:30"), ("live", "16 12:35"), ("paused", "16 13:00"), ("live", "16 13:30")]:
        world.policy(mode=mode)
        overdue(world)
        world.run_until(at(until))
        review()
    assert sent(world) == ["16 13:00 ask zhang"]
    assert not Finding.objects.exists()
    assert not Fact.objects.filter(fact_type="self_review").exists()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda world: give_up_on_a_fact(), "处理失败的事实：#"),
        (leave_a_send_unknown, "无法确认是否送达的消息：#"),
        (leave_a_run_running, "两小时仍未结束的技能运行：#"),
        (lose_a_card, "没有下一步安排的跟进：#"),
        (lambda world: Source.objects.create(name="审批", kind="approval", due_at=None), "无法正常读取的来源：审批"),
    ],
)
def test_what_stays_stuck_is_told_once_and_shown(world, admin, client, spoil, words):
    spoil(world)
    audits(world, 1)
    assert notices(world) == []
    audits(world, 1)
    world.run_until(at("16 18:00"))
    audits(world, 1)

    [notice] = notices(world)
    assert words in notice
    assert "张三" not in notice
    assert Fact.objects.filter(fact_type="self_review", person="chen").count() == 1
    client.force_login(admin)
    assert words in client.get("/health/").text


def test_work_that_nobody_takes_is_found_and_so_is_work_that_always_fails(world):
    overdue(world)
    Change.objects.create()
    InboxEntry.objects.create(fact=Fact.objects.first(), due_at=timezone.now())
    failing = replace(stages()["changes"], handle=lambda row: 1 / 0)
    for minutes in (20, 35):
        world.skip_to(at("16 09:00") + timedelta(minutes=minutes))
        with pytest.raises(ZeroDivisionError):
            failing.step()
        review()
    world.run_until(timezone.now() + GATHERING)

    [notice] = notices(world)
    assert "处理环节：facts" in notice
    assert "（详见日志）：people.Change #" in notice


def test_an_outage_of_feishu_is_one_finding(world):
    overdue(world)
    overdue(world, "T2", owner="wang")
    world.feishu.down()
    world.run_until(at("16 12:30"))
    review()
    assert list(Finding.objects.values_list("kind", "subject")) == [("unsent", "feishu")]


def test_a_worker_reports_a_dead_scheduler_in_the_admins_language(world):
    change(world, "chen", language="en")
    for _ in range(9):
        beat("scan")
        beat("listener")
        audit.review_if_overdue()
        world.run_until(timezone.now() + timedelta(minutes=5))
    [notice] = notices(world)
    assert "Down or silent: Scheduler\n" in notice


def test_the_night_passes_in_silence_and_only_what_still_holds_is_told(world):
    world.run_until(at("17 02:30"))
    give_up_on_a_fact()
    audits(world, alive=["scheduler", "scan"])
    assert Finding.objects.count() == 2
    world.run_until(at("17 08:30"))
    audits(world)

    [notice] = cards(world, "chen")
    assert notice.at == at("17 09:10")
    assert "已中断" not in notice.text


def test_a_new_finding_waits_four_hours_and_comes_alone(world):
    first = give_up_on_a_fact()
    audits(world)
    second = give_up_on_a_fact()
    audits(world)
    assert len(notices(world)) == 1
    world.run_until(at("16 13:15"))
    audits(world, 1)
    assert [notice.partition("#")[2].split()[0] for notice in notices(world)] == [str(first.pk), str(second.pk)]


@pytest.mark.parametrize(
    "silence",
    [
        lambda world: world.policy(mode="draft"),
        lambda world: change(world, "chen", interaction_policy={"allow_proactive_ping": False}),
    ],
)
def test_nothing_is_sent_where_nothing_unprompted_may_be(world, silence):
    silence(world)
    give_up_on_a_fact()
    audits(world)
    assert (Finding.objects.count(), world.feishu.messages) == (1, [])


def test_a_concern_that_lost_its_timer_gets_it_back(world):
    asked(world)
    Concern.objects.update(due_at=None)
    assert stuck.without_a_next_step().exists()
    audits(world)
    world.run_until(at("16 17:00"))
    assert (sent(world), notices(world)) == (["16 12:10 ask zhang", "16 16:20 remind zhang"], [])
    assert Fact.objects.filter(fact_type="self_review").first().content == {"no_next_step": 1}
