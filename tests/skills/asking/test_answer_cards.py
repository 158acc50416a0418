"""The model's Markdown on a card, whole or as it is written."""

import pytest

from outreach import streams
from outreach.models import Message
from sandbox.model import calls, completion, cut_off
from skills import progress
from skills.models import Request
from stages.registry import stages
from tests.skills.chatting import agent, ask
from tests.skills.sending import captioned
from tests.story import cards
from tests.waiting import wait

TABLE = "两家的报价：\n\n| 品名 | 单价 |\n| --- | --- |\n| 机柜 | **20** |"
LONG = "".join(f"第{number}步是把一部分流量切到新的网关，然后观察半个小时。" for number in range(20))


def test_a_table_comes_on_a_card_and_plain_words_do_not(world, model):
    model.script = agent(TABLE, "好的，3 * 4 = 12。")
    ask(world, "lead", "比一下报价")
    ask(world, "lead", "算一下")

    card, plain = cards(world, "lead")
    assert card.content["body"]["elements"] == [{"tag": "markdown", "content": TABLE}]
    assert card.content["config"]["summary"]["content"] == "两家的报价："
    assert plain.content == {"text": "好的，3 * 4 = 12。"}


def test_a_refused_card_goes_as_text(world, model):
    model.script = agent(TABLE)
    world.feishu.reject_next_card()

    assert ask(world, "lead", "比一下报价") == TABLE


@pytest.mark.parametrize(("answer", "refusals"), [("电话是 13800000000", 1), (TABLE, 2)])
def test_an_answer_that_fails_the_content_check_leaves_a_notice(world, model, answer, refusals):
    model.script = agent(answer)
    for _ in range(refusals):
        world.feishu.answer_next("messages", {"code": 230028, "msg": "audit failed"}, status=400)

    assert ask(world, "lead", "比一下报价") == "我有答复要给你，但没能通过聊天的内容检查，发不出来。"


def test_a_files_name_under_the_answer_stays_text(world, model):
    model.script = agent(TABLE)
    captioned(world, "lead", "比一下报价", {"*a*_[b](c).zip": b"PK\x03\x04\x00\xff"})

    [card] = cards(world, "lead")
    assert "*a*_[b](c).zip" in card.text
    assert "*a*" not in card.content["body"]["elements"][0]["content"]


def test_nothing_is_streamed_unless_it_is_switched_on(world, model):
    model.script = agent(LONG)

    assert ask(world, "lead", "说说步骤") == LONG
    assert "stream" not in model.requests[0].body


class TestStreaming:
    @pytest.fixture(autouse=True)
    def meanwhile(self, world, model, settings, monkeypatch):
        """What other workers do while the model writes. A test may add to it."""
        settings.QINGHAI_STREAM_ANSWERS = True
        grow, work = streams.grow, [stages()["send_urgent"].step, stages()["redraw_replies"].step]

        def grow_after_them(message, words):
            for each in work:
                each()
            grow(message, words)

        monkeypatch.setattr(streams, "grow", grow_after_them)
        return work

    def test_one_card_grows_and_ends_with_the_whole_answer(self, world, model):
        model.script = agent(LONG)
        ask(world, "lead", "说说步骤")

        [card], [entity] = cards(world, "lead"), world.feishu.cardkit.cards.values()
        assert len(entity.streamed) == 2
        assert all(LONG.startswith(each) and each.endswith("。") for each in entity.streamed)
        assert (card.current_text, card.current_content["config"]["streaming_mode"]) == (LONG, False)
        assert Message.objects.get().text == Request.objects.get().answer == LONG

    def test_a_model_that_is_quicker_than_the_outbox(self, world, model, meanwhile):
        meanwhile.clear()
        model.script = agent(LONG)

        assert ask(world, "lead", "说说步骤") == LONG
        assert len(world.feishu.cardkit.requests) == 2

    def test_a_short_answer_spends_no_call(self, world, model):
        model.script = agent("好的。就这样。")

        assert ask(world, "lead", "说说步骤") == "好的。就这样。"
        assert world.feishu.cardkit.requests == []

    def test_without_the_scope_it_comes_whole(self, world, model):
        world.feishu.cardkit.has_scope = False
        model.script = agent(LONG)

        assert ask(world, "lead", "说说步骤") == LONG
        assert len(world.feishu.cardkit.requests) == 1

    def test_so_it_does_after_a_refused_card(self, world, model):
        world.feishu.reject_next_card()
        model.script = agent(LONG)
        ask(world, "lead", "说说步骤")

        assert cards(world, "lead")[-1].text == LONG

    def test_and_when_feishu_has_lost_the_card(self, world, model, meanwhile):
        meanwhile.append(world.feishu.cardkit.cards.clear)
        model.script = agent(LONG)
        ask(world, "lead", "说说步骤")
        wait(world, minutes=5)

        assert [each.text == LONG for each in cards(world, "lead")] == [False, True]

    def test_a_false_claim_is_never_shown(self, world, model):
        model.script = agent(LONG[:300] + "。已经发送给王五。" + LONG, "我还没有发。")
        ask(world, "lead", "说说步骤")

        [card], [entity] = cards(world, "lead"), world.feishu.cardkit.cards.values()
        assert card.current_text == "我还没有发。"
        assert "王五" not in "".join(entity.streamed)

    def test_an_answer_that_is_never_finished_is_taken_down(self, world, model):
        model.script = agent(cut_off(LONG))
        ask(world, "lead", "说说步骤")

        assert cards(world, "lead")[0].current_text == "这条回答没有写完。"

    def test_so_is_one_that_is_stopped(self, world, model, meanwhile):
        meanwhile[:] = [stages()["send_urgent"].step, lambda: progress.stop(list(Request.objects.all()))]
        model.script = agent(LONG)
        ask(world, "lead", "说说步骤")

        assert [each.current_text for each in cards(world, "lead")] == ["这条回答没有写完。"]

    def test_words_before_a_call_keep_their_own_card(self, world, model):
        model.script = agent(calls(("search_skills", {"query": "网关"}), content=LONG), completion("没有这个技能。"))
        ask(world, "lead", "说说步骤")

        first, answer = cards(world, "lead")
        assert not first.current_content["config"]["streaming_mode"]
        assert answer.text == "没有这个技能。"
