"""What people get when the model is slow, throttled or untruthful."""

import pytest

from outreach.models import Answer
from qinghai.intake import receive_feishu_event
from sandbox.model import calls, in_turn, rate_limited, server_error
from skills.agent.prompt import RULES
from skills.models import Request
from skills.models.machines import Machine
from stages.registry import stages
from tests.skills.chatting import agent, allow, ask, heard, last_result, passing_on, relayed, shortcut
from tests.story import asked, concern, speaking
from tests.waiting import wait


def after(fault, script):
    faults = [fault]
    return lambda request: faults.pop() if faults else script(request)


@pytest.mark.parametrize("fault", [server_error(502), rate_limited(40)])
def test_one_hiccup_loses_no_request(world, model, fault):
    model.script = after(fault, passing_on("王五", "今天加班"))

    ask(world, "lead", "带个话给王五，就说今天加班")
    wait(world, seconds=40)

    assert Request.objects.get().runs.filter(shortcut="send_im_message").exists()


def test_a_wait_that_the_provider_asks_for_is_kept_and_the_reply_is_then_read(world, model):
    model.script = speaking()
    asked(world)
    model.script = after(rate_limited(40), speaking({"answers": [{"question": 0, "meaning": "done"}]}))
    model.requests.clear()

    assert ask(world, "zhang", "做完了") == ""
    wait(world, seconds=39)
    assert (len(model.requests), Answer.objects.count()) == (1, 0)
    wait(world, seconds=1)
    assert not concern().is_open


def test_nobody_is_kept_waiting_for_an_hour(world, model):
    model.script = in_turn(rate_limited(3600))

    assert "没有响应" in ask(world, "lead", "随便找找")


@pytest.mark.parametrize("stuck", ["replies", "agent"])
def test_a_command_passes_whatever_waits_for_the_model(world, model, monkeypatch, stuck):
    monkeypatch.delitem(stages(), stuck)
    ask(world, "lead", "随便找找")

    assert "没有你的待办" in ask(world, "lead", "/todo")
    assert model.requests == []


def test_but_a_stop_does_not_pass_what_it_is_meant_to_stop(world, model, monkeypatch):
    model.script = passing_on("王五", "今天加班")
    monkeypatch.delitem(stages(), "agent")
    with monkeypatch.context() as slow:
        slow.delitem(stages(), "replies")
        receive_feishu_event(world.feishu.message_event("ou_lead", "告诉王五今天加班"))
        assert ask(world, "lead", "/stop") == ""

    assert "停下了" in heard(world, "lead", world.settle)
    assert (Request.objects.get().status, relayed(world)) == ("ended", [])


def test_arguments_that_are_not_json_go_back_as_an_empty_object_with_the_error(world, model):
    model.script = agent(calls(("run_shortcut", '{"shortcut": ')), "不会")
    ask(world, "lead", "随便找找")

    tools = {each["function"]["name"]: each["function"]["parameters"] for each in model.requests[1].body["tools"]}
    assert model.requests[1].body["messages"][-2]["tool_calls"][0]["function"]["arguments"] == "{}"
    assert last_result(model.requests[1])["ok"] is False
    assert tools["run_shortcut"]["properties"]["args"]["additionalProperties"] is True


@pytest.mark.parametrize(
    "claim",
    ["好的，已经帮你转告王五了。", "邮件已发送", "已把报表发给王五", "会议创建成功！", "Done. I've sent it to him."],
)
def test_a_claim_that_no_run_bears_out_is_never_sent(world, model, claim):
    model.script = agent(shortcut("search_contacts", query="王五"), claim)

    assert ask(world, "lead", "把那件事办了") == "语言模型没有给出可信的回答，所以我没有再做任何事。"
    assert "no shortcut has done it" in model.requests[-1].system


@pytest.mark.parametrize("look", ["list_memories", "list_schedules", "list_reports"])
def test_looking_something_up_bears_out_no_claim(world, model, look):
    model.script = agent(shortcut(look), "已取消。", "还没有取消。")

    assert ask(world, "lead", "把那件事办了") == "还没有取消。"
    assert Request.objects.get().runs.get().status == "done"


@pytest.mark.parametrize("claim", ["已把文件发给王五。", "I've sent the file to Wang."])
def test_a_file_for_the_asker_is_not_said_to_have_gone_to_another(world, model, tmp_path, claim):
    (tmp_path / "plan.txt").write_text("plan")
    allow(world, "lead", "admin")
    Machine.objects.filter(pk=Machine.server().pk).update(allowed_folders=[str(tmp_path)])
    model.script = agent(shortcut("get_file", path=str(tmp_path / "plan.txt")), claim, "已把文件发给你。")

    assert ask(world, "lead", "把计划发给王五").endswith("已把文件发给你。")


@pytest.mark.parametrize(
    "answer", ["还没有发送，你想发给谁？", "张三已发送方案。", "已取消的有两项。", "I have not sent it."]
)
def test_other_words_are_no_claim(world, model, answer):
    model.script = agent(answer)

    assert ask(world, "lead", "那件事怎么样") == answer


def test_what_an_earlier_request_did_may_be_confirmed_but_not_claimed_again(world, model):
    ask(world, "lead", "/send 王五 开会")
    model.script = agent("已转告。")

    assert ask(world, "lead", "发了吗") == "已转告。"
    assert "可信" in ask(world, "lead", "赵六那边也来一遍")


def test_one_thing_done_does_not_cover_another_that_failed(world, model):
    steps = [shortcut("remember", text="周五不开会"), shortcut("add_leave", days="某天")]
    model.script = agent(*steps, "记住了，已登记请假。", "记住了，但请假没记上。")

    assert ask(world, "lead", "周五不开会，某天休息") == "记住了，但请假没记上。"


@pytest.mark.parametrize(
    "words", ["我需要王五的contact_id。", "可以用 send_im_message 转告。", RULES[:200], '{"now": "2026-03-16"}']
)
def test_the_machinery_is_never_shown(world, model, words):
    model.script = agent(words, "要转告哪位？可以发 /book_meeting。")

    assert ask(world, "lead", "帮我带句话") == "要转告哪位？可以发 /book_meeting。"
