import json

import pytest

from connectors.models import ModelCall
from qinghai.intake import receive_feishu_event
from sandbox.bench.skills import first_requests
from sandbox.model import calls, server_error, with_reasoning
from sandbox.scenario import Colleague
from skills.machines import fleet
from skills.models import Run
from skills.running.job import Outcome
from stages.registry import stages
from tests.skills.chatting import agent, allow, ask, heard, last_result, shortcut
from tests.story import cards
from tests.waiting import wait

RATES = "def rate(currency: str):\n    return {'USD': '7.1'}[currency]"
HINTS = "routing_hints: {strong_markers: [汇率]}"


@pytest.mark.slow
def test_the_body_is_read_only_when_the_skill_is_chosen_and_a_new_folder_needs_no_restart(world, model, install):
    model.script = agent("不会")
    ask(world, "lead", "美元汇率")
    install("rate", RATES, HINTS, body="Rates are set on Mondays.")
    model.script = agent(calls(("load_skill", {"name": "rate"})), shortcut("rate", currency="USD"), "是 7.1")

    assert ask(world, "lead", "美元汇率") == "是 7.1"

    before, first, loaded, ran = model.requests
    assert "About rate" not in before.system
    assert "About rate" in first.system
    assert "Mondays" not in json.dumps(first.body)
    assert last_result(loaded)["instructions"] == "Rates are set on Mondays."
    assert last_result(ran)["text"] == "7.1"
    assert ModelCall.objects.filter(purpose="agent").count() == 4


@pytest.mark.parametrize("header", ["permissions: [admin]", "os: [windows]"])
def test_the_model_sees_only_what_this_person_may_use_on_this_machine(world, model, install, header):
    install("rate", RATES, f"{HINTS}\n{header}")
    model.script = agent(calls(("search_skills", {"query": "汇率"}), ("load_skill", {"name": "rate"})), "不会")

    ask(world, "lead", "美元汇率")

    assert "About rate" not in json.dumps([each.body for each in model.requests])
    assert "no skill rate" in last_result(model.requests[-1])["error"]


def test_a_call_is_checked_in_code_whatever_the_model_was_shown(world, model, install):
    install("rate", RATES, "permissions: [admin]")
    model.script = agent(shortcut("rate", currency="USD"), "是 7.1")

    assert "没有这项权限" in ask(world, "lead", "美元汇率")
    assert [(run.skill, run.status) for run in Run.objects.all()] == [("rate", "refused")]


def test_an_always_loaded_skill_is_in_every_request(world, model, install):
    install("manners", header="always: true", body="Sign off with 祝好.")
    model.script = agent("祝好")

    ask(world, "lead", "在吗")

    assert "Sign off with 祝好." in model.requests[0].system


@pytest.mark.parametrize(
    "wrong",
    [shortcut("rate"), calls(("run_shortcut", "{not json")), calls(("rate", {})), calls(("load_skill", {"nam": 1}))],
)
def test_a_wrong_call_gets_one_retry(world, model, install, wrong):
    install("rate", RATES)
    model.script = agent(wrong)

    assert "没弄明白" in ask(world, "lead", "美元汇率")
    assert (len(model.requests), Run.objects.count()) == (2, 0)


def test_the_loop_is_bounded(world, model):
    model.script = agent(calls(("search_skills", {"query": "x"})))

    assert "步骤太多" in ask(world, "lead", "随便找找")
    assert len(model.requests) == 12


def test_reasoning_goes_back_to_the_provider_and_never_to_the_person(world, model):
    model.script = agent(calls(("search_skills", {"query": "x"}), reasoning_content=""), with_reasoning("没有"))

    assert ask(world, "lead", "随便找找") == "没有"
    assert model.requests[1].body["messages"][-2]["reasoning_content"] == ""


def test_what_was_done_is_reported_when_the_model_then_fails(world, model, install):
    install("rate", RATES)
    model.script = agent(shortcut("rate", currency="USD"), server_error())

    assert ask(world, "lead", "美元汇率").startswith("7.1\n\n语言模型没有响应")


def test_a_plain_sentence_still_works_when_the_model_is_down(world, model):
    assert "没有你的待办" in ask(world, "lead", "我有什么待办")


def test_memory_is_each_persons_own_and_fades(world, model):
    allow(world, "wang")
    model.script = agent("好")
    ask(world, "lead", "我的暗号是芝麻")

    ask(world, "lead", "暗号是什么")
    ask(world, "wang", "暗号是什么")
    wait(world, minutes=61)
    ask(world, "lead", "暗号是什么")

    assert ["芝麻" in request.user for request in model.requests[1:]] == [True, False, False]


def test_a_second_message_waits_for_the_first_to_be_answered(world, model):
    model.script = agent(calls(("search_skills", {"query": "x"})), "答一", "答二")
    receive_feishu_event(world.feishu.message_event("ou_lead", "第一件"))

    assert ask(world, "lead", "第二件") == "答一\n答二"
    assert [each["content"] for each in model.requests[2].body["messages"][1:]] == ["第一件", "答一", "第二件"]


@pytest.mark.parametrize("stop", [lambda world: world.say("lead", "停"), lambda world: world.tap("lead", "停止")])
def test_long_work_shows_progress_and_can_be_stopped(world, model, install, monkeypatch, stop):
    install("rate", RATES)
    model.script = agent(shortcut("rate", currency="USD"), "是 7.1")

    def slowly(machine, job, key, should_stop):
        wait(world, seconds=6)
        assert "正在执行“rate · About rate”" in cards(world, "lead")[-1].text
        assert not should_stop()
        stop(world)
        return Outcome("stopped" if should_stop() else "done", "")

    monkeypatch.setattr(fleet, "execute", slowly)

    assert "正在停止" in ask(world, "lead", "美元汇率")
    assert (Run.objects.get().status, len(model.requests)) == ("stopped", 1)


def test_a_request_that_arrives_long_after_it_was_made_is_not_acted_on(world):
    event = world.feishu.message_event("ou_lead", "/send 王五 马上开会")
    wait(world, hours=1)
    receive_feishu_event(event)

    assert "再说一次" in heard(world, "lead", world.settle)
    assert not Run.objects.exists()


def test_nothing_runs_while_qinghai_is_paused(world):
    world.policy(mode="paused")
    assert ask(world, "lead", "/send 王五 开会") == ""

    assert "暂停" in heard(world, "lead", lambda: world.policy(mode="live"))
    assert cards(world, "wang") == []


def test_the_request_of_someone_who_has_since_left_ends_in_silence(world, monkeypatch):
    with monkeypatch.context() as down:
        down.delitem(stages(), "requests")
        ask(world, "lead", "/send 王五 开会")
        world.people(Colleague(id="lead", status="left"))
    world.settle()

    assert cards(world, "wang") == cards(world, "lead") == []


@pytest.mark.slow
def test_the_first_request_does_not_grow_with_the_number_of_skills(world):
    texts = ["报销单走到哪一步了"]
    [few], [many] = (first_requests(world, "lead", installed, texts) for installed in (20, 500))

    assert many < min(8000, 1.2 * few)
