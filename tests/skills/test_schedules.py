from datetime import timedelta
from importlib import import_module

import pytest
import time_machine
from django.apps import apps
from django.utils import timezone
from django_celery_beat.models import CrontabSchedule, PeriodicTask

from people.models import CalendarDay, Leave, Person
from qinghai.celery import app
from skills.models import Request, Run
from skills.models.schedules import Schedule
from skills.schedules import keeping
from tests.skills.chatting import agent, allow, ask, heard, shortcut, tap
from tests.story import at, cards, change


@pytest.fixture(autouse=True)
def may_use_skills(world):
    allow(world, "lead")
    # Nothing here depends on the scan, which would stop the clock 48 times a day.
    world.scan_interval = timedelta(days=30)


def started():
    moments = Request.objects.filter(is_scheduled=True).values_list("created_at", flat=True)
    return [f"{timezone.localtime(moment):%d %H:%M}" for moment in moments]


def test_a_request_is_scheduled_answered_on_time_listed_and_cancelled(world):
    world.item("T1", title="接口文档", owner="lead", due="2026-06-01")

    reply = ask(world, "lead", "/schedule 每周五 17 点 我有什么待办")

    assert "每星期五 17:00" in reply
    assert "2026-03-20 星期五 17:00" in reply
    assert heard(world, "lead", lambda: world.run_until(at("20 16:59"))) == ""
    assert "接口文档" in heard(world, "lead", lambda: world.run_until(at("20 17:00")))
    assert "2026-03-27" in ask(world, "lead", "我的定时任务")
    assert "已取消" in ask(world, "lead", "取消待办的定时任务")
    world.run_until(at("28 09:00"))
    assert started() == ["20 17:00"]


def test_a_managers_morning_summary_needs_no_model(world):
    assert "每天 09:00" in ask(world, "lead", "每天早上告诉我组里卡住的事")

    world.run_until(at("17 09:00"))

    assert Run.objects.get(request__is_scheduled=True).status == "done"


def test_the_released_task_runs_it_when_it_is_due_in_the_owners_zone_and_only_once(world):
    change(world, "lead", timezone="Asia/Tokyo")
    assert "17:00 (Asia/Tokyo)" in ask(world, "lead", "/schedule 每周五 17 点 /schedules")
    app.loader.import_default_modules()

    for when, runs in [("20 15:59", []), ("20 16:00", ["20 16:00"])]:
        with time_machine.travel(at(when).timestamp(), tick=False):
            for _ in range(2):
                app.tasks["skills.run_schedule"](Schedule.objects.get().pk)
            assert started() == runs
    world.run_until(at("21 09:00"))

    assert (started(), PeriodicTask.objects.count()) == (["20 16:00"], 0)


def test_an_upgrade_drops_the_schedules_beat_entries_and_nothing_else(world):
    ask(world, "lead", "/schedule 每天 10 点 /schedules")
    own, shared = (CrontabSchedule.objects.create(hour=hour) for hour in (10, 3))
    PeriodicTask.objects.create(name="schedule-1", task="skills.run_schedule", crontab=own)
    PeriodicTask.objects.create(name="schedule-2", task="skills.run_schedule", crontab=shared)
    PeriodicTask.objects.create(name="retention", task="qinghai.retention", crontab=shared)

    import_module("skills.migrations.0002_drop_beat_entries").drop_entries(apps, None)
    world.run_until(at("17 11:00"))

    assert (PeriodicTask.objects.get().name, CrontabSchedule.objects.get()) == ("retention", shared)
    assert started() == ["16 10:00", "17 10:00"]


def test_it_follows_its_owner_to_another_zone_and_comes_once_that_day(world):
    ask(world, "lead", "/schedule 每天 10 点 /schedules")
    world.run_until(at("16 11:00"))

    change(world, "lead", timezone="Europe/Berlin")
    world.run_until(at("17 20:00"))

    assert started() == ["16 10:00", "17 17:00"]


def test_working_days_leave_out_holidays_and_leave_entered_later(world):
    ask(world, "lead", "/schedule 每个工作日 10 点 /schedules")
    CalendarDay.objects.create(day="2026-03-17", is_working_day=False)
    CalendarDay.objects.create(day="2026-03-21", is_working_day=True)
    Leave.objects.create(person_id="lead", starts_at=at("19 00:00"), ends_at=at("21 00:00"))

    world.run_until(at("23 09:00"))

    assert started() == ["16 10:00", "18 10:00", "21 10:00"]


@pytest.mark.parametrize(("back", "runs"), [("16 17:50", ["16 17:50"]), ("19 03:00", [])])
def test_after_an_outage_it_runs_only_if_it_is_hardly_late(world, back, runs):
    ask(world, "lead", "/schedule 每天 17 点 /schedules")

    with time_machine.travel(at(back).timestamp(), tick=False):
        world.settle()
        assert started() == runs
        assert ("当时没有运行" in ask(world, "lead", "/schedules")) == (not runs)
        assert timedelta(0) < Schedule.objects.get().due_at - at(back) < timedelta(days=1)


def test_it_runs_with_the_rights_of_that_day(world):
    ask(world, "lead", "/schedule 每天 10 点 /schedules")
    Person.objects.filter(pk="lead").update(skill_role="")

    assert heard(world, "lead", lambda: world.run_until(at("18 11:00"))).count("没有技能使用权限") == 1
    allow(world, "lead")
    world.run_until(at("19 11:00"))
    world.policy(mode="paused")
    world.run_until(at("20 11:00"))
    world.policy(mode="live")
    change(world, "lead", status="left")
    world.run_until(at("23 11:00"))

    assert started() == ["19 10:00"]
    assert Schedule.objects.get().ending == "left"


def test_a_command_that_is_no_longer_theirs_is_refused_once_and_by_name(world):
    allow(world, "lead", "admin")
    ask(world, "lead", "/schedule 每天 10 点 /run_command uptime")
    allow(world, "lead")

    [told] = heard(world, "lead", lambda: world.run_until(at("19 11:00"))).splitlines()

    assert "每天 10:00 · /run_command uptime" in told
    assert started() == []


@pytest.mark.parametrize("mode", ["live", "paused"])
def test_the_owner_of_a_single_time_that_was_missed_is_told_in_working_hours(world, mode):
    ask(world, "lead", "/schedule 今天下午 5 点 /schedules")
    world.policy(mode=mode)
    if mode == "paused":
        world.run_until(at("16 17:01"))

    with time_machine.travel(at("17 03:00").timestamp(), tick=False):
        assert heard(world, "lead", lambda: (world.policy(mode="live"), world.settle())) == ""
    with time_machine.travel(at("17 09:00").timestamp(), tick=False):
        assert heard(world, "lead", world.settle).count("没有执行“/schedules”") == 1
    assert started() == []


@pytest.mark.parametrize(("said", "due"), [("明天下午 3 点", ["17 15:00"]), ("3 分钟后", [])])
def test_a_time_counts_from_when_it_was_said_and_not_from_its_confirmation(world, model, said, due):
    world.run_until(at("16 23:57"))
    model.script = agent(shortcut("create_schedule", text=f"{said}提醒我交周报"), "好的。")
    ask(world, "lead", f"{said}提醒我那件事")
    assert "2026-03-17" in cards(world, "lead")[-1].text

    world.run_until(at("17 00:02"))
    tap(world, "lead")

    assert [each.due_at for each in Schedule.objects.all()] == list(map(at, due))


def test_a_single_time_runs_once_and_ends(world):
    ask(world, "lead", "/schedule 明天下午 3 点 /schedules")

    world.run_until(at("20 09:00"))

    assert (started(), Schedule.objects.get().ending) == (["17 15:00"], "over")


def test_what_could_not_run_is_not_scheduled(world):
    for text, cause in [
        ("每周五发我销售报表", "具体几点"),
        ("/schedule 每天 9 点", "要我做什么"),
        ("/schedule 每天 9 点 /nothing", "/nothing"),
        ("/schedule 每天 9 点 写一首诗", "没有配置语言模型"),
        ("/schedule 每周六 9 点 /schedules，节假日除外", "周末本来就是休息日"),
        ("/schedule 每天 9 点 " + "长" * 1000, "最多 1000"),
    ]:
        world.run_until(timezone.now() + timedelta(minutes=1))
        assert cause in ask(world, "lead", text)
    assert not Schedule.objects.exists()


def test_schedules_are_ones_own_never_doubled_and_limited(world, monkeypatch):
    monkeypatch.setattr(keeping, "MOST_FOR_ONE_PERSON", 2)
    allow(world, "zhang")

    replies = [ask(world, "lead", f"/schedule 每天 {hour} 点 /schedules") for hour in (10, 10, 11, 12)]

    assert "已经有" in replies[1]
    assert "上限" in replies[3]
    assert "哪一个" in ask(world, "lead", "/unschedule schedules")
    assert "你没有定时任务" in ask(world, "zhang", f"/unschedule {Schedule.objects.first().pk}")
    assert Schedule.objects.filter(ending="").count() == 2


def test_a_scheduled_request_cannot_schedule(world, model):
    ask(world, "lead", "/schedule 每天 10 点 每天 11 点发我报表")
    model.script = agent(shortcut("create_schedule", text="每天 11 点发我报表"), "没有办成。")

    world.run_until(at("16 10:00"))

    assert "不能创建" in Run.objects.get(request__is_scheduled=True).result
    assert Schedule.objects.count() == 1


@pytest.mark.parametrize(
    ("request_", "has_read_a_file"), [("发我销售报表", False), ("发我销售报表", True), ("把工资表发出去", False)]
)
def test_what_may_not_be_the_persons_own_wish_needs_their_confirmation(world, model, request_, has_read_a_file):
    if has_read_a_file:
        ask(world, "lead", "/schedules")
        Run.objects.update(skill="read_file")
    model.script = agent(shortcut("create_schedule", text=f"每周五 17 点 {request_}"), "设好了。")

    ask(world, "lead", "以后每周五 17 点发我销售报表")

    if has_read_a_file or request_ != "发我销售报表":
        assert not Schedule.objects.exists()
        assert f"每星期五 17:00 · {request_}" in cards(world, "lead")[-1].text
        tap(world, "lead")
    assert Schedule.objects.get().text == request_
