"""Promises that take two speakers, and remarks that put work at risk."""

import pytest

from facts.models import Fact, Source, WorkItem, WorkStatus
from facts.models.awareness import Errand
from outreach.models import Message
from people.models import PersonEvent, WorkState
from qinghai.intake import receive_feishu_event
from tests.story import at, cards, concern

ASK = "@张三 周五前把方案发我"
REJECTED = "安卓审核被拒了，周五上线悬了"


@pytest.fixture
def say(world):
    world.feishu.groups.add("oc_dev")
    Source.objects.create(name="星河研发群", kind="chat", address="oc_dev", poll_minutes=240)
    world.settle()

    def say(person, text, quoting=None, is_heard=True):
        mentions = {name: f"ou_{pk}" for name, pk in {"张三": "zhang", "王五": "wang"}.items() if f"@{name}" in text}
        event = world.feishu.groups.say("oc_dev", f"ou_{person}", text, mentions)
        if quoting:
            event["event"]["message"]["parent_id"] = quoting["event"]["message"]["message_id"]
        if is_heard:
            receive_feishu_event(event)
            world.settle()
        return event

    return say


def promises():
    return list(WorkItem.objects.filter(kind="commitment").values_list("owner", "title", "due_at"))


def flagged():
    return list(WorkItem.objects.exclude(flagged_at=None).values_list("pk", flat=True))


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        (ASK, "没问题"),
        ("@张三 客户在催，麻烦周五前把方案发给我，可以吗？", "好的，没问题！"),
        ("@张三 方案周五前能给吗", "可以"),
        ("请 @张三 周五前提交方案", "收到"),
    ],
)
def test_a_yes_to_a_mention_with_a_date_is_a_promise(world, say, asked, answer):
    say("lead", asked)
    say("wang", "没问题")
    say("zhang", answer)
    world.run_until(at("16 14:00"))

    assert promises() == [("zhang", "方案", at("20 19:00"))]
    assert (WorkItem.objects.get().is_confirmed, Errand.objects.count()) == (False, 0)


@pytest.mark.parametrize(
    "talk",
    [
        [("lead", ASK), ("zhang", "没问题才怪")],
        [("lead", ASK), ("zhang", "周五不行"), ("zhang", "好的")],
        [("lead", ASK), ("wang", "@张三 中午一起？"), ("zhang", "没问题")],
        [("lead", "@张三 @王五 周五前把方案发我"), ("zhang", "没问题")],
        [("lead", "@张三 我周五前把方案发你"), ("zhang", "好的")],
        [("lead", "@张三 如果来得及，周五前把方案发我"), ("zhang", "没问题")],
        [("lead", "@张三 不用周五前把方案发我了"), ("zhang", "好的")],
        [("lead", "@张三 周五前把裁员名单发我"), ("zhang", "没问题")],
    ],
)
def test_a_doubtful_exchange_binds_nobody(say, talk):
    for line in talk:
        say(*line)
    assert not WorkItem.objects.filter(owner="zhang").exists()


@pytest.mark.slow
def test_a_late_yes_must_quote_the_request_which_is_kept_for_a_day(world, say):
    asked = say("lead", ASK)
    say("lead", "@王五 周四前把报告发我")
    world.run_until(at("16 12:00"))
    say("zhang", "没问题")
    assert promises() == []

    say("zhang", "没问题", quoting=asked)
    world.run_until(at("17 14:00"))
    assert (promises(), Errand.objects.count()) == ([("zhang", "方案", at("20 19:00"))], 0)


def test_a_request_that_the_listener_missed_is_matched_from_the_history(world, say):
    say("lead", ASK, is_heard=False)
    say("zhang", "没问题")
    world.run_until(at("16 14:00"))
    assert len(promises()) == 1


@pytest.fixture
def work(world):
    world.item("launch", title="App 上线", owner="zhang", due="2026-03-20", project="星河")
    world.item("theirs", title="官网上线", owner="zhao", due="2026-03-20", project="品牌")
    world.item("later", title="二期上线", owner="zhang", due="2026-04-17", project="星河")
    world.item("pay", title="支付联调", owner="wang")


def test_a_risk_is_flagged_once_without_the_speaker_or_their_words(world, say, work):
    say("wang", REJECTED)
    say("chen", "周五上线估计要延期")

    item = WorkItem.objects.get(pk="launch")
    assert (flagged(), item.flagged_at, item.flagged_in, item.revision) == (["launch"], at("16 09:00"), "星河研发群", 1)
    assert item.facts.filter(content__has_key="flagged_at").get().person_id == "zhang"
    [line] = WorkState.objects.get(person="zhang").recent_risk_flags
    assert "App 上线" in line
    assert "审核" not in str([line, *Fact.objects.values(), *PersonEvent.objects.values()])


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("支付联调有风险", ["pay"]),
        ("支付联调还没通，要延期了", ["pay"]),
        ("支付联调做完了，聚餐来不及了", []),
        ("支付联调不会延期", []),
        ("支付联调没有风险", []),
        ("周五上线悬了吗", []),
        ("要是审核被拒，周五上线悬了", []),
        ("周五上线悬了哈哈", []),
        ("上线悬了", []),
        ("周四上线悬了", []),
    ],
)
def test_only_a_plain_risk_to_one_known_item_is_flagged(say, work, text, items):
    say("lead", text)
    assert flagged() == items


def test_a_promise_about_an_open_item_becomes_its_status_once(world, say, work):
    say("wang", "我周五前完成支付联调")
    world.run_until(at("16 10:00"))
    say("wang", "我周五前把支付联调做完")
    world.run_until(at("16 14:00"))

    status = WorkStatus.objects.get()
    assert (status.item_id, status.person_id, status.expected_at) == ("pay", "wang", at("20 19:00"))
    assert (status.words, promises()) == ("在星河研发群中作出承诺", [])


@pytest.mark.parametrize("what", ["联调", "支付联调报告", "退款联调"])
def test_a_promise_that_may_be_about_other_work_is_an_item_of_its_own(say, work, what):
    say("wang", f"我周五前完成{what}")
    assert (promises(), WorkStatus.objects.count()) == ([("wang", what, at("20 19:00"))], 0)


def test_recalling_the_promise_withdraws_the_status(world, say, work):
    say("wang", "我周五前完成支付联调")
    world.feishu.groups.recall_last("oc_dev")
    world.run_until(at("16 14:00"))
    assert WorkStatus.objects.get().is_withdrawn


@pytest.mark.slow
def test_a_recalled_promise_leaves_the_warning_and_the_briefs_that_rested_on_it(world, say, work):
    world.item("launch", due="2026-03-19", depends_on=["pay"])
    world.item("pay", due="2026-03-17")
    say("wang", "我周五前完成支付联调")
    world.policy(notice_danger=True, brief_at="09:30")
    world.run_until(at("16 12:00"))

    def shown(person):
        return "\n".join(each.current_text for each in cards(world, person))

    assert ("3月20日" in shown("zhang"), "作出承诺" in shown("lead")) == (True, True)
    world.feishu.groups.recall_last("oc_dev")
    world.run_until(at("16 14:00"))

    for text in (shown("zhang"), shown("lead"), *Message.objects.values_list("text", flat=True)):
        assert [each for each in ("3月20日", "作出承诺", "可能赶不上") if each in text] == []
    assert "已被撤回" in shown("zhang")


def test_recalling_the_remark_takes_its_flag_off(world, say, work):
    say("wang", REJECTED)
    world.feishu.groups.recall_last("oc_dev")
    world.run_until(at("16 14:00"))
    assert (flagged(), WorkState.objects.get(person="zhang").recent_risk_flags) == ([], [])
    assert not concern("launch").is_open
