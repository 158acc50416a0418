"""Watched group chats, and the three tiers."""

import json
from datetime import date

import pytest

from facts.awareness.rules import Tier, sift
from facts.awareness.tiers import counts_since
from facts.models import Fact, Source, WorkItem
from facts.models.awareness import Remark
from outreach.language.evaluation.cases import promise_cases
from qinghai.intake import receive_feishu_event
from sandbox import model as replies
from tests.story import at, cards, concern, sent

PLAIN = "我周五前把方案发出来"
DOUBTFUL = "对账差异我本周内排查清楚"
FOUND = {"findings": [{"remark": 0, "kind": "promise", "what": "对账差异", "when": "本周内"}]}


@pytest.fixture
def chat(world):
    world.feishu.groups.add("oc_dev")
    source = Source.objects.create(name="研发群", kind="chat", address="oc_dev", poll_minutes=240)
    world.settle()
    return source


def post(world, text, person="zhang", chat_id="oc_dev", **options):
    """Said in the group while the listener is down."""
    return world.feishu.groups.say(chat_id, f"ou_{person}", text, **options)


def say(world, text, **options):
    receive_feishu_event(post(world, text, **options))
    world.settle()


def poll(world):
    Source.objects.update(due_at=at("16 09:00"))
    world.settle()
    return Source.objects.get()


def counts():
    return {name: count for name, count in counts_since(date(2026, 3, 16)).items() if count}


def asked_about(request):
    return [remark["text"] for remark in json.loads(request.user)["remarks"]]


def test_a_promise_missed_by_the_listener_is_asked_about_and_closed_by_its_evidence(world, chat):
    groups = world.feishu.groups
    groups.longest_page, groups.calls_to_throttle = 2, 1
    for text in ("早", "看一下日志", "好的"):
        say(world, text, person="wang")
    event = post(world, "@李雷 我今天中午前把方案发出来", mentions={"李雷": "ou_lead"})
    world.feishu.expire_tokens()

    assert not poll(world).is_fresh
    world.run_until(at("16 09:05"))
    receive_feishu_event(event)
    world.run_until(at("16 15:00"))

    item = WorkItem.objects.get()
    assert Source.objects.get().is_fresh
    assert sent(world, item.pk) == ["16 14:10 ask zhang"]
    assert "方案" in cards(world, "zhang")[0].text
    assert counts() == {"dropped": 3, "rules": 1}

    say(world, "方案发出来了")
    assert concern(item.pk).reason == "item_done"


def test_a_message_is_activity_once_and_its_text_is_not_kept(world, chat):
    event = post(world, "测试环境又挂了")
    receive_feishu_event(event)
    receive_feishu_event(event)
    poll(world)

    assert list(Fact.objects.values_list("fact_type", "person", "item", "content")) == [("activity", "zhang", None, {})]
    assert counts() == {"dropped": 1}


def test_other_groups_strangers_and_earlier_messages_leave_no_trace(world):
    post(world, PLAIN)
    world.run_until(at("16 09:01"))
    Source.objects.create(name="研发群", kind="chat", address="oc_dev")
    say(world, PLAIN, chat_id="oc_hr")
    say(world, PLAIN, person="stranger")

    assert poll(world).is_fresh
    assert (Fact.objects.count(), WorkItem.objects.count(), counts()) == (0, 0, {})


def test_what_was_said_while_a_chat_was_off_is_not_fetched_later(world, chat):
    Source.objects.update(is_enabled=False)
    say(world, PLAIN)
    world.run_until(at("16 09:10"))
    Source.objects.update(is_enabled=True)

    assert poll(world).is_fresh
    assert not Fact.objects.exists()


def test_the_admin_is_told_what_to_mend(world, chat):
    world.feishu.groups.without_bot.add("oc_dev")
    assert "230002" in poll(world).last_error

    world.feishu.groups.has_scope = False
    assert "im:message.group_msg" in poll(world).last_error


def test_one_malformed_message_in_the_history_blocks_no_other(world, chat):
    post(world, "早")
    world.feishu.groups.chats["oc_dev"][0].message.content = {"text": 7}
    post(world, PLAIN)

    assert poll(world).is_fresh
    assert WorkItem.objects.get().title == "方案"


def test_a_recalled_promise_is_withdrawn(world, chat, model):
    for text in (PLAIN, DOUBTFUL):
        say(world, text)
        world.feishu.groups.recall_last("oc_dev")
    poll(world)

    assert WorkItem.objects.get().state == "cancelled"
    assert not Remark.objects.exists()


def test_evidence_heard_before_its_promise_still_closes_it(world, chat):
    post(world, PLAIN)
    world.run_until(at("16 09:30"))
    say(world, "方案发出来了")
    poll(world)

    assert WorkItem.objects.get().state == "done"


def test_chatter_almost_never_reaches_the_model():
    empty = [case for case in promise_cases() if not (case.promises or case.kept)]
    doubtful = [case for case in empty if sift(case.utterance)[0] is Tier.MODEL]
    chatter = [case for case in empty if case.kind == "chatter"]

    assert len(chatter) >= 40
    assert sum(case in doubtful for case in chatter) / len(chatter) <= 0.03
    assert len(doubtful) / len(empty) <= 0.15


def test_only_the_doubtful_goes_to_the_model_in_one_batch_and_is_then_deleted(world, chat, model):
    model.script = replies.in_turn(FOUND)
    for text in ("早", DOUBTFUL, PLAIN):
        say(world, text)
    world.run_until(at("16 09:09"))
    say(world, "小赵明天给你报价", person="wang")
    assert not model.requests

    world.run_until(at("16 09:30"))

    assert [asked_about(request) for request in model.requests] == [[DOUBTFUL, "小赵明天给你报价"]]
    assert dict(WorkItem.objects.values_list("title", "confidence")) == {"方案": 0.9, "对账差异": 0.75}
    assert counts() == {"dropped": 1, "rules": 1, "model": 2}
    assert not Remark.objects.exists()


@pytest.mark.parametrize(
    ("text", "times", "sizes"), [(DOUBTFUL, 17, [15, 2]), (DOUBTFUL + "，" + "嗯" * 480, 3, [2, 1])]
)
def test_a_batch_is_bounded(world, chat, model, text, times, sizes):
    model.script = replies.in_turn({"findings": []})
    for _ in range(times):
        receive_feishu_event(post(world, text))
    world.run_until(at("16 09:10"))

    assert [len(asked_about(request)) for request in model.requests] == sizes


def test_with_no_model_the_doubtful_is_dropped_at_once(world, chat):
    say(world, DOUBTFUL)

    assert (Remark.objects.count(), WorkItem.objects.count(), counts()) == (0, 0, {"unread": 1})


def test_an_outage_is_waited_out(world, chat, model):
    model.script = replies.in_turn(replies.server_error(), FOUND)
    say(world, DOUBTFUL)
    world.run_until(at("16 09:25"))

    assert WorkItem.objects.get().due_at == at("20 19:00")


@pytest.mark.slow
def test_text_is_given_up_after_a_day(world, chat, model):
    model.script = replies.in_turn(replies.rate_limited(10 * 3600))
    say(world, DOUBTFUL)
    world.run_until(at("17 08:59"))
    assert Remark.objects.exists()

    world.run_until(at("17 09:00"))
    assert (Remark.objects.count(), counts()) == (0, {"unread": 1})


def test_a_remark_that_moderation_refuses_costs_no_other(world, chat, model):
    model.script = lambda request: replies.moderated() if "报价" in request.user else FOUND
    say(world, "小赵明天给你报价", person="wang")
    say(world, DOUBTFUL)
    world.run_until(at("16 09:10"))

    assert WorkItem.objects.get().owner_id == "zhang"
    assert counts() == {"model": 1, "unread": 1}


def test_evidence_waits_behind_a_promise_that_the_model_has_not_read_yet(world, chat, model):
    made = {"remark": 0, "kind": "promise", "what": "补丁", "when": "今天"}
    model.script = replies.in_turn({"findings": [made, {"remark": 1, "kind": "kept", "what": "补丁"}]})
    say(world, "原因找到了，我今天把补丁发出来")
    world.run_until(at("16 09:05"))
    say(world, "补丁发出来了")
    world.run_until(at("16 09:10"))

    assert WorkItem.objects.get().state == "done"
