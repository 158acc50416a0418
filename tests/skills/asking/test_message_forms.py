"""Requests as Feishu's clients really deliver them, and as people really word them."""

import pytest

from outreach.models import Answer
from qinghai.intake import receive_feishu_event
from skills.models import Request, Run
from tests.skills.chatting import ask, heard, relayed, tap
from tests.skills.sending import post, words
from tests.story import asked, cards


def test_a_command_in_a_post_under_a_language(world):
    assert "没有你的待办" in heard(world, "wang", lambda: post(world, "wang", {"zh_cn": {"content": [words("/todo")]}}))


def test_the_bot_named_only_in_an_at_node(world):
    nodes = [{"tag": "at", "user_id": world.feishu.bot_id, "user_name": "清海"}, *words(" /todo")]
    receive_feishu_event(world.feishu.groups.send("oc_team", "ou_wang", "post", {"content": [nodes]}))

    assert "没有你的待办" in heard(world, "wang", world.settle)


@pytest.mark.parametrize("text", ["请看 https://example.feishu.cn/docx/Abc123", "report.xlsx 在 192.0.2.1 上"])
def test_a_message_is_passed_on_whole(world, text):
    ask(world, "lead", f"/send 王五 {text}")

    assert cards(world, "wang")[0].content["text"].endswith(text)


def test_a_document_pasted_as_its_title_is_given_by_its_address(world):
    ask(world, "lead", "/read_document [迁移 方案](https://example.feishu.cn/docx/Abc123)")

    assert Run.objects.get().args["link"] == "https://example.feishu.cn/docx/Abc123"


class TestWithNoModelAndACardOpen:
    @pytest.fixture(autouse=True)
    def _card(self, world):
        asked(world, owner="lead")

    def test_a_colleague_named_with_their_department(self, world):
        ask(world, "lead", "告诉市场部的赵六：下午开会")

        assert (relayed(world), Answer.objects.count()) == ([("zhao", "下午开会")], 0)

    def test_a_form_of_address(self, world):
        ask(world, "lead", "告诉老王：下午开会")
        tap(world, "lead")

        assert (relayed(world), Answer.objects.count()) == ([("wang", "下午开会")], 0)

    def test_nobody_we_know(self, world):
        assert "没有找到" in ask(world, "lead", "告诉市场部的张伟：下午开会")
        assert not Answer.objects.exists()

    @pytest.mark.parametrize("text", ["通知已经发了：见群", "告诉过了，没回", "告诉你：明天交"])
    def test_a_statement_is_still_an_answer(self, world, text):
        ask(world, "lead", text)

        assert (Answer.objects.count(), Request.objects.count()) == (1, 0)


def test_someone_who_may_not_have_it_done_is_told_so(world):
    asked(world)

    assert "没有这项权限" in ask(world, "zhang", "告诉李雷：我明天交")
