import pytest

from connectors.feishu import client
from facts.models import Fact
from outreach.delivery import repairs
from outreach.models import Message
from tests.story import TITLE, at, cards, concern, overdue, sent


def lose_the_answer_then_go_down(world, until):
    """Feishu takes the 12:10 card, its answer is lost, and it is out of reach until then."""
    overdue(world)
    world.feishu.lose_next_reply()
    world.run_until(at("16 12:10"))
    world.feishu.down()
    world.run_until(at(until))
    world.feishu.up()


@pytest.mark.slow
def test_a_retry_uses_the_same_key_and_comes_within_five_minutes(world):
    overdue(world)
    world.feishu.down()
    world.run_until(at("16 15:00"))
    world.feishu.up()
    world.run_until(at("16 15:05"))

    assert [message.uuid for message in world.feishu.messages] == [Message.objects.get().key]


@pytest.mark.slow
def test_a_card_stuck_in_an_outage_takes_along_what_came_up_meanwhile(world):
    overdue(world)
    overdue(world, "T2", due="2026-03-16 12:00")
    world.feishu.down()
    world.run_until(at("16 15:00"))
    world.feishu.up()
    world.run_until(at("16 16:00"))

    assert len(world.feishu.messages) == 1
    assert sent(world) == sent(world, "T2")


@pytest.mark.slow
def test_a_card_stuck_in_an_outage_does_not_go_out_with_an_old_title_or_at_night(world):
    overdue(world)
    world.feishu.down()
    world.run_until(at("16 15:00"))
    overdue(world, title="新标题")
    world.run_until(at("17 03:00"))
    world.feishu.up()
    world.run_until(at("17 10:00"))

    assert sent(world) == ["17 09:00 ask zhang"]
    assert "新标题" in cards(world, "zhang")[0].text


@pytest.mark.slow
def test_once_the_key_has_lapsed_the_chat_is_read_back(world):
    world.say("zhang", "你好")
    lose_the_answer_then_go_down(world, "16 14:00")
    world.run_until(at("16 17:00"))

    assert sent(world) == ["16 12:10 ask zhang", "16 16:20 remind zhang"]


@pytest.mark.slow
def test_a_message_that_the_chat_lacks_is_sent_after_all(world):
    world.say("zhang", "你好")
    overdue(world)
    world.feishu.answer_next("messages", "<html>Bad gateway</html>", status=502)
    world.run_until(at("16 12:10"))
    world.feishu.down()
    world.run_until(at("16 14:00"))
    world.feishu.up()
    world.run_until(at("16 14:05"))

    assert len(sent(world)) == 1


@pytest.mark.slow
def test_with_no_chat_to_read_it_is_unknown_and_never_counts_as_unanswered(world):
    lose_the_answer_then_go_down(world, "16 14:00")
    world.run_until(at("19 19:00"))

    assert sent(world) == ["16 12:10 ask zhang"]
    assert (Message.objects.get().status, concern().reason) == ("unknown", "delivery_unknown")
    assert Fact.objects.get(fact_type="outreach_result").content["status"] == "unknown"


@pytest.mark.parametrize(
    ("repair", "step"), [(repairs.mark_arrived, "17 14:10 remind zhang"), (repairs.send_again, "17 10:00 ask zhang")]
)
@pytest.mark.slow
def test_an_admin_settles_an_unknown_message(world, repair, step):
    lose_the_answer_then_go_down(world, "17 10:00")
    repair(Message.objects.get())
    repair(Message.objects.first())
    world.run_until(at("17 14:10") if "remind" in step else at("17 11:00"))

    assert sent(world, since="17 00:00") == [step]


@pytest.mark.slow
def test_a_press_or_a_reply_proves_that_an_unknown_message_arrived(world):
    overdue(world, "T2", owner="wang")
    world.feishu.lose_next_reply()
    lose_the_answer_then_go_down(world, "16 14:00")
    world.press("zhang", "T1", "done")
    world.say("wang", "稍等")

    assert (concern().reason, concern("T2").state) == ("said_done", "waiting")


def test_a_crash_after_feishu_took_the_message_does_not_repeat_it(world, monkeypatch):
    def send_and_die(*arguments):
        monkeypatch.undo()
        client.send(*arguments)
        raise SystemExit

    monkeypatch.setattr(client, "send", send_and_die)
    overdue(world)
    with pytest.raises(SystemExit):
        world.run_until(at("16 13:00"))
    world.run_until(at("16 17:00"))

    assert sent(world) == ["16 12:10 ask zhang", "16 16:20 remind zhang"]


def test_a_card_whose_fields_are_rejected_goes_without_them_and_can_still_be_given_a_date(world):
    overdue(world)
    world.feishu.reject_next_card()
    world.run_until(at("16 13:00"))

    (card,) = cards(world, "zhang")
    assert "input" not in str(card.content)
    for place in (1, 1):
        world.use("zhang", card, world.feishu.controls(card.current_content)[place])
    assert concern().answers.get().until == at("17 19:00")


def test_a_card_that_is_rejected_again_goes_as_text(world):
    overdue(world)
    world.feishu.reject_next_card()
    world.feishu.reject_next_card()
    world.run_until(at("16 13:00"))

    (message,) = cards(world, "zhang")
    assert (message.msg_type, TITLE in message.text, concern().state) == ("text", True, "waiting")


@pytest.mark.slow
def test_a_missing_scope_is_our_fault_and_makes_nobody_unreachable(world):
    overdue(world)
    world.feishu.refuse("ou_zhang", 99991672)
    world.run_until(at("16 15:00"))

    assert (sent(world), concern().holder_id) == ([], "zhang")
    assert "scope" in Message.objects.get().error


def refuse_content(world, times):
    for _ in range(times):
        world.feishu.answer_next("messages", {"code": 230028, "msg": "audit failed"}, status=400)


def test_a_title_that_fails_the_content_check_is_left_out_and_makes_nobody_unreachable(world):
    overdue(world, title="回电 13800000000")
    refuse_content(world, 3)
    world.run_until(at("16 13:00"))

    (card,) = cards(world, "zhang")
    assert "T1" in card.text
    assert "138" not in card.text
    assert world.press("zhang", "T1", "done") == "已记下：已完成"


def test_content_refused_in_every_form_waits_for_an_admin(world):
    overdue(world)
    refuse_content(world, 5)
    world.run_until(at("16 15:00"))
    assert (sent(world), concern().reason) == ([], "content_refused")

    repairs.send_again(Message.objects.get())
    world.settle()
    assert sent(world) == ["16 15:00 ask zhang"]
