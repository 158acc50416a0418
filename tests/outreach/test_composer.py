from datetime import timedelta

import pytest

from outreach import composer
from outreach.delivery.repairs import send_plainly
from outreach.models import Message, Section
from people.models import Person
from sandbox import model as replies
from tests.story import asked, at, cards, change, concern, escalated, overdue, reasons, sent, speaking

NOTE = "抗压能力偏弱去年绩效在团队里靠后"
BAD_MODELS = {
    "leaks reasoning": lambda request: {"text": "<think>他逾期了</think>进展如何？"},
    "echoes its prompt": lambda request: request.system,
    "invents a date": lambda request: {"text": "上周五就该交了，进展如何？"},
    "adds a link": lambda request: {"text": "请看 https://evil.example 进展如何？"},
    "repeats a private note": lambda request: {"text": f"你{NOTE}，进展如何？"},
    "returns junk": lambda request: "}{ junk",
    "is cut off": lambda request: replies.cut_off(),
    "is moderated": lambda request: replies.moderated(),
    "is throttled": lambda request: replies.rate_limited(120),
    "hangs": lambda request: replies.hang(),
    "drips": lambda request: replies.drip(),
}


@pytest.mark.parametrize("fault", BAD_MODELS)
def test_a_bad_model_reaches_nobody_stops_no_emergency_and_loses_nothing(world, model, settings, fault):
    model.script = BAD_MODELS[fault]
    if fault in ("hangs", "drips"):
        settings.QINGHAI_MODEL_SECONDS = 0.2
    change(world, "zhang", manager_notes={"summary": NOTE})
    overdue(world)
    world.run_until(at("16 12:11"))
    world.item("I1", title="订单服务不可用", owner="zhang", kind="incident", priority="critical")

    assert (sent(world), sent(world, "I1")) == ([], ["16 12:11 ask zhang"])
    assert Section.objects.get(intent__concern__item="I1").author == "plain"
    assert Message.objects.get(status="composing").error
    assert reasons()[-1] == "model_unavailable"

    model.script, settings.QINGHAI_MODEL_SECONDS = speaking(text="这件事过了截止时间，需要我帮什么忙吗？"), 60
    world.run_until(at("16 12:16"))
    assert "需要我帮什么忙吗" in cards(world, "zhang")[-1].text
    assert Section.objects.get(intent__concern__item="T1").author == "model"


@pytest.mark.slow
def test_after_an_hour_without_the_model_a_plain_statement_goes(world, model):
    model.script = lambda request: replies.server_error()
    overdue(world)
    world.run_until(at("16 13:05"))
    assert sent(world) == []

    world.run_until(at("16 13:20"))
    assert (len(sent(world)), Section.objects.get().author) == (1, "plain")


def test_an_emergency_waits_only_so_long_for_the_model(world, model, monkeypatch):
    monkeypatch.setattr(composer, "EMERGENCY_PATIENCE", timedelta(seconds=0.2))
    model.script = lambda request: replies.hang()
    world.item("T1", title="订单服务不可用", owner="zhang", kind="incident", priority="critical")

    assert sent(world) == ["16 09:00 ask zhang"]


def test_an_incident_that_becomes_critical_stops_waiting_for_the_model(world, model):
    world.item("T1", title="订单服务不可用", owner="zhang", kind="incident")
    world.run_until(at("16 09:20"))
    world.item("T1", priority="critical")

    assert sent(world) == ["16 09:20 ask zhang"]


def test_a_spent_budget_holds_messages_until_the_next_day(world, model, settings):
    settings.QINGHAI_MODEL_DAILY_TOKENS = 1
    model.script = speaking()
    overdue(world, due="2026-03-16 12:30")
    world.run_until(at("17 10:00"))

    assert sent(world) == ["16 14:40 ask zhang", "17 09:00 remind zhang"]


@pytest.mark.slow
def test_an_admin_can_send_a_stuck_message_as_a_plain_statement(world, model):
    asked(world)
    send_plainly(Message.objects.get())
    world.settle()

    assert (sent(world), Section.objects.get().author) == (["16 13:00 ask zhang"], "plain")


def test_a_week_in_which_nothing_is_wrong_costs_no_call(world, model):
    overdue(world, due="2026-03-18 18:00")
    overdue(world, "T2", priority="low")
    for day in range(16, 21):
        world.run_until(at(f"{day} 11:00"))
        world.activity("zhang", "T1")
    overdue(world, state="done")
    world.run_until(at("23 09:00"))

    assert (model.requests, world.feishu.messages) == ([], [])


def test_the_model_is_told_the_history_and_the_reader_and_nothing_private(world, model):
    model.script = speaking()
    change(world, "zhang", manager_notes={"summary": NOTE})
    Person.objects.update(risks="可能离职", trust_level="low")
    change(world, "lead", interaction_policy={"tone_hint": "直接一点"})
    world.item("T0", title="申请测试证书", owner="wang")
    asked(world, project="星河", note="要兼容旧商户", depends_on=["T0"])
    world.say("zhang", "家里老人住院了")
    world.run_until(at("17 12:00"))

    briefs = [request.user for request in model.requests if request.system.startswith("You are")]
    assert all(
        line in briefs[-1]
        for line in ("org level: team_lead", "tone hint: 直接一点", "星河", "要兼容旧商户", "测试证书")
    )
    assert briefs[-1].count("\nEarlier: ") == 3
    assert not [word for word in ("抗压", "离职", "trust", "住院") for brief in briefs if word in brief]


def test_the_model_can_ask_for_approval_first_but_only_once(world, model):
    model.script = speaking(moves_people_or_budget=True)
    asked(world, title="从市场部借调两人")
    world.press("lead", "T1", "approve")
    world.run_until(at("16 14:00"))

    assert sent(world) == ["16 12:20 approval lead", "16 13:10 ask zhang"]


def test_the_model_can_find_a_title_sensitive_but_cannot_stop_an_emergency(world, model):
    model.script = speaking(sensitive_kind="dismissal", moves_people_or_budget=True)
    asked(world, title="末位优化名单")
    world.item("I1", title="薪酬系统不可用", owner="wang", kind="incident", priority="critical")

    assert (sent(world), concern().reason) == (["16 12:20 sensitive boss"], "sensitive")
    assert sent(world, "I1") == ["16 13:00 ask wang"]


def test_each_reader_gets_their_own_language_and_time_zone(world):
    change(world, "lead", language="en", timezone="Asia/Tokyo")
    escalated(world)

    assert "Due Mon 16 Mar 11:00" in cards(world, "lead")[0].text
    assert "截止：3月16日（星期一）10:00" in cards(world, "zhang")[0].text
