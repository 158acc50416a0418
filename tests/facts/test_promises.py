"""What counts as a promise, and how one promise stays one item."""

import json
from datetime import time

import pytest

from facts.awareness import tiers
from facts.awareness.reading import read_remarks
from facts.awareness.rules import Meaning, Promise, Tier, Utterance, sift
from facts.items import put_item
from facts.models import Fact, Source, WorkItem
from facts.models.awareness import Remark
from outreach.language.evaluation.cases import promise_cases
from people.worktime import WorkingTime
from sandbox.model import in_turn
from tests.factories import PersonFactory
from tests.story import at

PLAIN = "我周五前把方案发出来"


@pytest.fixture
def say(db):
    chat = Source.objects.create(name="研发群", kind="chat", address="oc_dev")
    zhang = PersonFactory()

    def say(text, when="16 10:00", speaker=zhang, hear=None):
        remark = Remark(key=f"{speaker.pk} {when} {text}", speaker=speaker, text=text, said_at=at(when), chat=chat)
        with tiers.counting() as count:
            hear(remark) if hear else tiers.understand(remark, count)

    return say


def items():
    return [(item.title, item.due_at, item.state) for item in WorkItem.objects.order_by("due_at", "title")]


def said(text):
    return Utterance(text, at("16 10:00"), WorkingTime())


def test_the_rules_find_nothing_in_a_remark_that_is_labelled_empty():
    empty = [case for case in promise_cases() if not (case.promises or case.kept)]

    assert len(empty) > 80
    assert [case.text for case in empty if sift(case.utterance)[0] is Tier.RULES] == []


@pytest.mark.parametrize(
    "text",
    [
        "我明天把方案写完，@王五 周五前把数据发出来",
        "张三：我周五前把方案发出来",
        "数据齐了，我周五前把方案发出来",
        "我周五前把方案发出来。算了",
        "我周五前把这个问题解决掉",
        "我明天把方案发给你干嘛",
        "我明天把方案发给鬼看",
        "我周五前把个屁的方案发出来",
        "我今天完成接口联调",
        "我明天把产假申请提交了",
        "我周五前把王五的绩效改进计划发出来",
        "我下周一提交辞职报告",
        "我周五前把方案发出来。" + "好的。" * 200,
    ],
)
def test_the_rules_do_not_act_on_what_only_looks_plain(text):
    assert sift(said(text))[1] == Meaning()


def test_a_promise_records_who_what_when_and_where_but_not_the_message(say):
    say(f"好的，{PLAIN}")

    item = WorkItem.objects.get()
    assert (item.kind, item.title, item.due_at, item.said_in) == ("commitment", "方案", at("20 19:00"), "研发群")
    assert (item.origin.address, item.confidence, item.is_confirmed) == ("oc_dev", 0.9, False)
    assert "发出来" not in json.dumps(Fact.objects.get().content, ensure_ascii=False)
    item.full_clean()


def test_the_deadline_is_in_the_speakers_own_day(say):
    londoner = PersonFactory(timezone="Europe/London", work_hours_start=time(9), work_hours_end=time(17))
    say("我明天把方案发出来", when="17 00:30", speaker=londoner)

    assert items() == [("方案", at("18 01:00"), "open")]


def test_a_repeat_is_one_item_and_a_restated_date_moves_it(say):
    say("我周五前把支付方案发出来")
    WorkItem.objects.update(is_confirmed=True)
    say(PLAIN, when="17 10:00")
    assert WorkItem.objects.get().is_confirmed

    say("方案我改到下周一发", when="18 10:00")
    say("我周四把方案发出来", when="17 15:00")

    assert items() == [("支付方案", at("23 19:00"), "open")]
    assert not WorkItem.objects.get().is_confirmed


def test_words_that_fit_two_promises_change_neither(say):
    say("我周五前把支付方案发出来，周五前把退款方案发出来")
    say("我下周一把方案发出来", when="17 10:00")
    say("方案发出来了", when="18 10:00")

    assert items() == [("支付方案", at("20 19:00"), "open"), ("退款方案", at("20 19:00"), "open")]


def test_only_its_makers_own_later_word_closes_it(say):
    say(PLAIN)
    say("方案发出来了", when="17 10:00", speaker=PersonFactory())
    say("方案发出来了", when="16 09:00")
    say("王五的方案发出来了", when="17 10:00")
    say("方案看完了", when="17 10:00")
    assert WorkItem.objects.get().state == "open"

    say("方案已经发群里了，请查收", when="17 11:00")
    assert WorkItem.objects.get().state == "done"


def test_evidence_heard_twice_closes_one_promise(say):
    say("我周五前把支付方案发出来")
    WorkItem.objects.create(
        pk="other",
        kind="commitment",
        title="方案",
        owner=WorkItem.objects.get().owner,
        said_in="周会",
        as_of=at("16 09:00"),
    )
    say("方案发出来了", when="17 10:00")
    say("方案发出来了", when="17 10:00", hear=tiers.reconsider)

    assert dict(WorkItem.objects.values_list("title", "state")) == {"方案": "done", "支付方案": "open"}


def test_a_cancelled_promise_does_not_come_back_but_next_weeks_is_new(say):
    say(PLAIN)
    put_item(WorkItem.objects.get().pk, {"state": "cancelled"}, source="button")
    say(PLAIN)
    say(PLAIN, when="17 10:00")
    say(PLAIN, when="23 10:00")

    assert items() == [("方案", at("20 19:00"), "cancelled"), ("方案", at("27 19:00"), "open")]


@pytest.mark.parametrize("text", ["我周五前把裁员名单发出来", "调 薪 的事我来跟，周五前给大家一个结论"])
def test_a_sensitive_text_is_neither_a_promise_nor_shown_to_the_model(say, model, text):
    say(text)

    assert (WorkItem.objects.count(), Remark.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    "finding",
    [
        {"what": "对账报告"},
        {"what": "这个"},
        {"what": "对账差异我下周三排查清楚"},
        {"what": "https://example.com/x"},
        {"when": "3月25日"},
        {"when": "周五"},
        {"when": ""},
        {"remark": 1},
        {"remark": -1},
    ],
)
def test_a_finding_that_the_text_does_not_bear_out_is_dropped(model, finding):
    good = {"remark": 0, "kind": "promise", "what": "对账差异", "when": "周三"}
    model.script = in_turn({"findings": [good | finding, good]})

    meanings = read_remarks([said("对账差异我下周三排查清楚。这个我争取周五改 https://example.com/x")])

    assert meanings == [Meaning([Promise("对账差异", at("25 19:00"))])]


def test_a_more_particular_promise_does_not_take_the_place_of_an_open_one(say):
    say(PLAIN, "12 10:00")
    say("我明天把招聘方案发出来")

    said_at = dict(WorkItem.objects.values_list("title", "waiting_since"))
    assert said_at == {"方案": at("12 10:00"), "招聘方案": at("16 10:00")}
