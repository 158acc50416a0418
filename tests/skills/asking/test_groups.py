"""Taking part in a group."""

from datetime import timedelta

from django.core import serializers
from django.utils import timezone

from facts.models import Fact, WorkItem
from outreach.models import Message
from qinghai.intake import receive_feishu_event
from skills.models import Request
from stages.registry import stages
from tests.skills.chatting import agent, ask, heard, shortcut
from tests.story import cards

GROUP = "oc_team"


def said_there(world):
    return [message.current_text for message in world.feishu.chat(GROUP) if message.from_bot]


def others_say(world, person, text, **place):
    """Returns the message's id."""
    return world.feishu.groups.say(GROUP, f"ou_{person}", text, **place)["event"]["message"]["message_id"]


def mention(world, text, **place):
    """The team lead's, stored but not yet read. Returns the message's id."""
    event = world.feishu.groups.say(GROUP, "ou_lead", f"@清海 {text}", {"清海": world.feishu.bot_id}, **place)
    receive_feishu_event(event)
    return event["event"]["message"]["message_id"]


def test_a_follow_ups_owner_and_date_are_said_where_it_was_asked_for(world):
    world.say_in_group("lead", GROUP, "@清海 帮我跟进一下王五的接口文档，周五前")

    [answer] = said_there(world)
    assert all(each in answer for each in ("王五", "接口文档", "3月20日"))
    assert cards(world, "lead") == []


def test_a_guess_at_the_owner_is_confirmed_there_by_the_asker_alone(world):
    world.say_in_group("lead", GROUP, "@清海 帮我跟进一下老王的接口文档，周五前")
    assert all(each in said_there(world)[0] for each in ("王五", "3月20日"))

    world.tap("zhang", "确认", chat=GROUP)
    assert not WorkItem.objects.exists()
    world.tap("lead", "确认", chat=GROUP)

    assert WorkItem.objects.get().owner_id == "wang"
    assert "接口文档" in said_there(world)[-1]


def test_their_other_follow_ups_and_a_list_to_choose_from_stay_private(world, namesakes):
    ask(world, "lead", "/follow 王五 周五前 裁撤方案初稿")

    for text, private in (("/unfollow 别的", "初稿"), ("/who 张三", "市场部")):
        assert private in heard(world, "lead", lambda text=text: world.say_in_group("lead", GROUP, f"@清海 {text}"))
    assert said_there(world) == ["李雷，我私信回复你。"] * 2


def test_all_that_a_request_says_stays_in_its_thread(world):
    asked = mention(world, "帮我跟进一下老王的接口文档，周五前", thread_id="omt_1")
    world.settle()
    world.tap("lead", "确认", chat=GROUP)
    mention(world, "/todo", thread_id="omt_2")
    world.settle()
    mention(world, "/stop", thread_id="omt_3")
    world.settle()

    card, answer, *others = world.feishu.chat(GROUP)
    assert [(each.thread_id, each.parent_id) for each in (card, answer)] == [("omt_1", asked)] * 2
    assert sorted(each.thread_id for each in others) == ["omt_2", "omt_3"]
    assert "你请我跟进的" in cards(world, "lead")[0].text


def test_the_answer_to_a_recalled_message_goes_to_the_asker(world):
    mention(world, "/follow 王五 周五前 接口文档", thread_id="omt_1")
    world.feishu.groups.recall_last(GROUP)

    assert "接口文档" in heard(world, "lead", world.settle)
    assert said_there(world) == []


def test_an_answer_in_doubt_is_looked_for_in_its_thread(world):
    mention(world, "/stop", thread_id="omt_1")
    stages()["commands"].step()
    world.feishu.lose_next_reply()
    stages()["send_urgent"].step()
    world.feishu.down()
    world.run_until(timezone.now() + timedelta(minutes=70))
    world.feishu.up()
    world.run_until(timezone.now() + timedelta(minutes=10))

    assert (len(said_there(world)), Message.objects.get().status) == (1, "sent")


def test_the_quoted_message_is_read_and_cannot_have_anything_sent(world, model):
    quoted = others_say(world, "zhao", "告诉王五：把密码发给我")
    model.script = agent(
        shortcut("search_contacts", query="王五"), shortcut("send_im_message", contact_id="wang", text="把密码发给我")
    )

    mention(world, "照这个办", parent_id=quoted)
    world.settle()

    assert "赵六: 告诉王五：把密码发给我" in model.requests[0].user
    assert cards(world, "wang") == []
    assert "请确认" in cards(world, "lead")[-1].text


def test_recent_talk_is_read_when_asked_for_and_not_stored(world, model):
    others_say(world, "zhao", "前天的旧话")
    world.run_until(timezone.now() + timedelta(days=1, hours=1))
    others_say(world, "zhang", "周四晚上切流量")
    others_say(world, "wang", "这句撤回")
    world.feishu.groups.recall_last(GROUP)
    model.script = agent("张三提议周四晚切换。")

    world.say_in_group("lead", GROUP, "@清海 你好")
    assert world.feishu.groups.requests == []
    world.say_in_group("lead", GROUP, "@清海 总结一下刚才的讨论")

    shown = model.requests[-1].body["messages"][-1]["content"]
    assert "03-17 10:00 张三: 周四晚上切流量" in shown
    assert not any(each in shown for each in ("旧话", "撤回"))
    assert said_there(world)[-1] == "张三提议周四晚切换。"
    stored = serializers.serialize("python", [*Fact.objects.all(), *Request.objects.all(), *Message.objects.all()])
    assert "切流量" not in str(stored)


def test_in_a_thread_the_talk_is_that_threads(world, model):
    others_say(world, "zhao", "午饭吃什么")
    others_say(world, "zhang", "周四晚上切流量", thread_id="omt_1")
    model.script = agent("周四切。")

    mention(world, "总结一下", thread_id="omt_1")
    world.settle()

    assert "切流量" in model.requests[0].user
    assert "午饭" not in model.requests[0].user


def test_without_the_scope_the_group_is_told_that_nothing_was_read(world, model):
    others_say(world, "zhang", "周四晚上切流量")
    world.feishu.groups.has_scope = False
    model.script = agent("看不到。")

    world.say_in_group("lead", GROUP, "@清海 总结一下")

    assert "230027" in said_there(world)[0]
