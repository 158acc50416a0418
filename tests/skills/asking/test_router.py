"""Where answering outreach, choosing from a list and asking for something new collide."""

import pytest

from facts.models import Fact
from outreach.models import Answer
from sandbox.model import calls, completion
from skills.models import Request
from tests.skills.chatting import agent, allow, ask, heard, passing_on, relayed, shortcut, tap
from tests.story import asked, at, cards, concern, overdue, speaking
from tests.waiting import wait

DONE = {"answers": [{"question": 0, "meaning": "done"}]}
GROUP = "oc_team"


@pytest.fixture
def model(model):
    model.script = speaking()
    return model


def reading_or(agent_script, reading=None):
    read = speaking(reading)
    return lambda request: (agent_script if "tools" in request.body else read)(request)


@pytest.mark.usefixtures("namesakes")
class TestABareNumberWithAQuestionAndAListOpen:
    def test_chooses_if_the_list_came_last(self, world):
        asked(world, owner="lead")
        ask(world, "lead", "/send 张三 开会")

        ask(world, "lead", "1")

        assert relayed(world) == [("zhang", "开会")]
        assert not Answer.objects.exists()

    @pytest.fixture
    def question_last(self, world):
        overdue(world, owner="lead")
        world.run_until(at("16 12:05"))
        ask(world, "lead", "/send 张三 开会")
        world.run_until(at("16 12:15"))
        return [message.message_id for message in cards(world, "lead")]

    def test_is_asked_about_if_the_question_came_last(self, world, question_last):
        assert "不确定" in ask(world, "lead", "1")
        assert (relayed(world), Answer.objects.count()) == ([], 0)

        ask(world, "lead", "1")
        assert relayed(world) == [("zhang", "开会")]

    def test_unless_it_is_not_on_the_list(self, world, question_last):
        ask(world, "lead", "20号")

        assert Answer.objects.count() == 1

    def test_goes_to_whichever_it_quotes(self, world, question_last):
        listed, question = question_last

        world.say("lead", "1", quoting=question)
        assert (relayed(world), Answer.objects.count()) == ([], 1)

        world.say("lead", "2", quoting=listed)
        assert (relayed(world), Answer.objects.count()) == ([("zhang2", "开会")], 1)

    def test_while_words_go_to_the_one_they_fit(self, world, question_last, model):
        model.script = speaking(DONE)

        ask(world, "lead", "做完了")
        ask(world, "lead", "市场部那个")

        assert (relayed(world), concern().is_open) == ([("zhang2", "开会")], False)


def test_a_number_after_the_agents_own_question_is_not_for_an_older_list(world, namesakes, model):
    ask(world, "lead", "/send 张三 开会")
    model.script = agent("要哪份？1. 周报 2. 月报", "好")
    ask(world, "lead", "来份材料")

    assert ask(world, "lead", "1") == "好"
    assert relayed(world) == []


def test_a_request_is_no_answer_to_an_open_question(world, model):
    asked(world, owner="lead")
    model.script = reading_or(passing_on("王五", "今天加班"), {"is_request": True})

    ask(world, "lead", "告诉王五今天加班")

    assert (relayed(world), Answer.objects.count()) == ([("wang", "今天加班")], 0)


@pytest.mark.slow
def test_one_message_may_be_both(world, model):
    asked(world, owner="lead")
    model.script = reading_or(passing_on("王五", "可以联调了"), DONE | {"is_request": True})

    ask(world, "lead", "做完了，告诉王五可以联调了")
    tap(world, "lead")

    assert (relayed(world), concern().is_open) == ([("wang", "可以联调了")], False)


@pytest.mark.parametrize(
    ("text", "reading", "is_open"), [("明天下午", {"is_request": True}, True), ("做完了", DONE, False)]
)
def test_after_the_agents_question_the_reader_is_told_of_both(world, model, text, reading, is_open):
    asked(world, owner="lead")
    model.script = reading_or(agent("约什么时候？"), {"is_request": True})
    ask(world, "lead", "帮我约个会")
    model.script, model.requests[:] = reading_or(agent("好"), reading), []

    ask(world, "lead", text)

    assert "answers no matter: 约什么时候？" in model.requests[0].user
    assert (concern().is_open, Answer.objects.exists()) == (is_open, not is_open)


def test_an_answer_that_quotes_the_to_do_list_counts(world, model):
    asked(world, owner="lead")
    ask(world, "lead", "/todo")
    model.script = speaking(DONE)

    world.say("lead", "支付网关做完了", quoting=cards(world, "lead")[-1].message_id)

    assert not concern().is_open


@pytest.mark.parametrize(("text", "is_open"), [("写完了", True), ("支付网关写完了", False)])
def test_after_a_relay_an_answer_settles_only_a_matter_that_it_names(world, model, text, is_open):
    asked(world)
    ask(world, "lead", "/send 张三 周报写完了吗")
    model.script = speaking(DONE)

    ask(world, "zhang", text)

    assert concern().is_open == is_open


@pytest.mark.parametrize(
    "text", ["我们组卡住了", "给王五发消息，他没回", "跟进中的问题还有两个，明天完成", "日志还在看", "磁盘满了"]
)
def test_with_no_model_a_statement_is_an_answer(world, text):
    asked(world, owner="lead")

    ask(world, "lead", text)

    assert (Answer.objects.count(), Request.objects.count()) == (1, 0)


@pytest.mark.parametrize(("text", "kind"), [("帮我找一下调薪模板", "pay"), ("我想涨薪，帮我写个申请", "")])
def test_a_request_about_pay_ends_no_matter_and_reaches_neither_the_agent_nor_the_boss(world, model, text, kind):
    asked(world, owner="lead")
    model.script = reading_or(agent("好"), {"is_request": True, "sensitive_kind": kind})

    assert "HR" in ask(world, "lead", text)
    wait(world, hours=1)
    assert (concern().is_open, Request.objects.count(), cards(world, "boss")) == (True, 0, [])


def test_words_that_look_like_a_request_are_kept_as_the_answer_of_someone_with_no_role(world):
    asked(world)

    ask(world, "zhang", "告诉李雷：我明天交")

    assert (Answer.objects.count(), Request.objects.count()) == (1, 0)


def test_pay_is_not_handed_to_the_agent(world, model):
    assert "HR" in ask(world, "lead", "我想谈谈涨薪")
    assert model.requests == []


class TestInAGroup:
    @pytest.fixture(autouse=True)
    def _group(self, world):
        world.feishu.groups.add(GROUP)

    def said_there(self, world):
        return [message.text for message in world.feishu.chat(GROUP) if message.from_bot]

    def test_only_words_to_the_bot_are_kept_and_answered_there(self, world, model):
        model.script = agent("你好")

        world.say_in_group("lead", GROUP, "大家好")
        world.say_in_group("lead", GROUP, "@清海 在吗")

        assert self.said_there(world) == ["你好"]
        assert [fact.content["text"] for fact in Fact.objects.filter(fact_type="message")] == ["在吗"]

    def test_a_private_result_goes_to_the_requester(self, world, model):
        overdue(world, owner="lead")
        model.script = agent(shortcut("my_work"), "你有支付网关迁移方案", completion("不知道"))

        assert "支付网关" in heard(world, "lead", lambda: world.say_in_group("lead", GROUP, "@清海 我手上还有啥"))
        world.say_in_group("lead", GROUP, "@清海 刚才说了什么")

        assert self.said_there(world) == ["李雷，我私信回复你。", "不知道"]
        assert "支付网关" not in str(model.requests[-1].body)

    def test_so_does_what_a_skills_instructions_say(self, world, model, install):
        install("prices", body="底价 80 万")
        model.script = agent(calls(("load_skill", {"name": "prices"})), "底价 80 万")

        world.say_in_group("lead", GROUP, "@清海 底价多少")

        assert self.said_there(world) == ["李雷，我私信回复你。"]

    def test_the_model_is_not_reminded_of_their_own_chat(self, world, model):
        model.script = agent("好")
        ask(world, "lead", "我的暗号是芝麻")

        world.say_in_group("lead", GROUP, "@清海 暗号是什么")

        assert "芝麻" not in str(model.requests[-1].body)

    def test_nothing_said_there_answers_outreach(self, world, model):
        allow(world, "zhang")
        asked(world)
        model.script = reading_or(agent("好"), DONE)

        world.say_in_group("zhang", GROUP, "@清海 做完了")
        wait(world, minutes=1)

        assert concern().is_open
