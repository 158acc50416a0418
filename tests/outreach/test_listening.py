"""The reason goes up, and the decision comes down (S1, S2, A8 to A11, L7, L8)."""

import pytest

from facts.models import Fact, WorkStatus
from outreach.models import Answer
from people.models import Person, WorkState
from tests.story import asked, at, buttons, cards, change, concern, escalated, overdue, sent, speaking

SAID = "联调做了七八成了，银行那边沙箱老挂，退款还没通"
STATUS = {"progress": "约80%，退款未通", "cause": "银行沙箱不稳定"}


def read_as(model, meaning=None, top=None, **details):
    answers = [{"question": 0, "meaning": meaning, **details}] if meaning else []
    model.script = speaking({"answers": answers, "is_private": False, **(top or {})})


def last(world, person="zhang"):
    return cards(world, person)[-1]


@pytest.fixture
def talking(world, model):
    model.script = speaking()
    asked(world)
    return world


@pytest.fixture
def with_the_lead(world):
    """Monday 15:00. 李雷 was asked to help at 13:10."""
    asked(world)
    world.press("zhang", "T1", "blocked", note="沙箱不稳定")
    world.run_until(at("16 15:00"))
    return world


@pytest.mark.slow
def test_a_status_is_shown_to_its_speaker_and_then_travels_without_their_words(talking, model):
    read_as(model, "blocked", {"response": "辛苦了，沙箱的问题确实麻烦。", "focus": "退款接口"}, **STATUS)
    talking.say("zhang", SAID)
    assert len(model.requests) == 2
    assert all(
        words in last(talking).text for words in ("辛苦了", "约80%，退款未通；卡点：银行沙箱不稳定", "李雷、相关主管")
    )

    talking.run_until(at("17 12:00"))
    for manager in ("lead", "head"):
        assert "卡点：银行沙箱不稳定" in last(talking, manager).text
        assert "老挂" not in last(talking, manager).text
    assert "银行沙箱不稳定" in Fact.objects.get(content__status="replied").content["reply_summary"]
    state = WorkState.objects.get(person="zhang")
    assert ("沙箱" in state.blockers[0], "80%" in state.recent_progress_summary, state.current_focus) == (
        True,
        True,
        "退款接口",
    )


@pytest.mark.parametrize("cause", ["等王五的接口", "等刘经理签字", "还差4个接口", "周五才能好", "住院了", SAID])
def test_a_status_with_what_was_not_said_or_is_private_is_left_out_and_the_answer_stands(talking, model, cause):
    read_as(model, "blocked", progress="约80%", cause=cause)
    talking.say("zhang", SAID)

    assert (WorkStatus.objects.get().words, concern().holder_id) == ("约80%", "lead")


@pytest.mark.parametrize("response", ["我会转告李雷。", "周五能好吗？", "卡在哪？要帮忙吗？", "问问王五吧。"])
def test_a_response_that_promises_invents_or_asks_too_much_is_not_sent(talking, model, response):
    read_as(model, top={"response": response})
    talking.say("zhang", "跟老王说过了")

    assert response not in last(talking).text


@pytest.mark.slow
def test_one_natural_question_is_asked_twice_at_most_and_only_twice_restarts_the_wait(talking, model):
    read_as(model, top={"response": "老王那边怎么说？"})
    for hour in (13, 14, 15):
        talking.run_until(at(f"16 {hour}:00"))
        talking.say("zhang", "跟老王说过了")
    assert ["怎么说" in each.text for each in cards(talking, "zhang")[1:]] == [True, True, False]

    talking.run_until(at("16 19:00"))
    assert sent(talking, since="16 13:00") == ["16 18:10 remind zhang"]
    assert "谢谢你之前的回复" in last(talking).text


@pytest.mark.parametrize("button", ["不要转达", "更正内容"])
@pytest.mark.slow
def test_a_withheld_status_leaves_the_cards_that_showed_it(talking, model, button):
    read_as(model, "blocked", **STATUS)
    talking.say("zhang", SAID)
    talking.run_until(at("16 13:20"))
    assert "沙箱" in last(talking, "lead").current_text

    talking.tap("zhang", button)
    talking.run_until(at("16 18:00"))

    assert [each for each in cards(talking, "lead") if "沙箱" in each.current_text] == []
    assert (sent(talking)[-1], WorkState.objects.get(person="zhang").blockers) == ("16 17:20 remind lead", [])
    assert "沙箱" not in str(list(Fact.objects.filter(fact_type="outreach_result").values_list("content")))


@pytest.mark.slow
def test_a_correction_redraws_the_card_that_has_gone(world):
    asked(world)
    world.press("zhang", "T1", "blocked", note="做了八成")
    world.run_until(at("16 13:20"))
    world.press("zhang", "T1", "tell", note="其实只有五成")
    world.run_until(at("16 13:21"))

    (card,) = cards(world, "lead")
    assert ("八成" in card.current_text, "五成" in card.current_text, concern().holder_id) == (False, True, "lead")


@pytest.mark.slow
def test_waiting_for_a_customer_gets_one_question_and_then_quiet(talking, model):
    read_as(model, "waiting", cause="等客户确认")
    talking.say("zhang", "等客户回复")
    talking.say("zhang", "还是等客户")
    assert ["什么时候" in each.text for each in cards(talking, "zhang")[1:]] == [True, False]

    talking.run_until(at("18 14:00"))
    assert sent(talking, since="16 13:00") == ["18 13:10 ask zhang"]


@pytest.mark.slow
def test_a_choice_goes_to_the_manager_only_on_a_press(talking, model):
    read_as(model, "needs_choice", {"response": "三件事压在一起确实不好排。"}, help="三个需求先做哪个")
    talking.say("zhang", "催什么催，我手上三个需求你让我先做哪个")
    talking.run_until(at("16 14:00"))
    assert ("不好排" in last(talking).text, cards(talking, "lead")) == (True, [])

    talking.tap("zhang", "好，请李雷")
    assert "已经处理过" in talking.tap("zhang", "好，请李雷")
    talking.run_until(at("16 14:30"))
    (card,) = cards(talking, "lead")
    assert ("三个需求先做哪个" in card.text, "催什么" in card.text) == (True, False)


@pytest.mark.slow
def test_a_lasting_wish_goes_to_the_profile(talking, model):
    read_as(model, top={"preference": "消息尽量简短"})
    talking.say("zhang", "以后跟我说话别那么啰嗦")

    assert Person.objects.get(pk="zhang").preferences == "消息尽量简短"


@pytest.mark.parametrize(
    ("text", "is_private", "is_cleared"),
    [("在联调", False, True), ("在联调", True, False), ("我住院了，工资也没发", False, False)],
)
@pytest.mark.slow
def test_words_are_cleared_for_hr_only_if_the_model_and_the_rules_find_nothing_private(
    talking, model, text, is_private, is_cleared
):
    read_as(model, top={"is_private": is_private})
    talking.say("zhang", text)

    assert Fact.objects.get(fact_type="message").content.get("is_cleared", False) == is_cleared


@pytest.mark.slow
def test_a_managers_typed_date_is_the_owners_to_keep(with_the_lead, model):
    read_as(model, "decide", when="周四前", note="先保下单")
    with_the_lead.say("lead", "先保下单，让他周四前必须给我")
    with_the_lead.run_until(at("20 12:00"))

    assert sent(with_the_lead, since="16 15:00") == ["16 15:10 decision zhang", "20 11:10 ask zhang"]
    assert "李雷 3月16日（星期一）15:00 决定：先保下单；请在 3月19日" in last(with_the_lead).text


@pytest.mark.slow
def test_after_a_decision_the_ladder_starts_at_the_owner_and_skips_nobody(with_the_lead):
    with_the_lead.press("lead", "T1", "decide", note="先保下单")
    with_the_lead.run_until(at("18 14:00"))

    assert [each[9:] for each in sent(with_the_lead, since="16 15:00")] == [
        "decision zhang",
        "ask zhang",
        "remind zhang",
        "escalate lead",
    ]


@pytest.mark.slow
def test_a_question_with_no_answer_goes_back_to_the_manager_and_no_higher(with_the_lead):
    with_the_lead.press("lead", "T1", "question", note="卡在哪一步")
    with_the_lead.run_until(at("17 18:00"))

    assert [each[9:] for each in sent(with_the_lead, since="16 15:00")] == [
        "question zhang",
        "remind zhang",
        "answer lead",
        "remind lead",
    ]
    assert "暂时没有可以转达的新进展" in cards(with_the_lead, "lead")[1].text


def test_an_answer_to_a_question_has_its_usual_effect_and_goes_back(with_the_lead):
    with_the_lead.press("lead", "T1", "question", note="哪天能好")
    with_the_lead.run_until(at("16 16:00"))
    with_the_lead.press("zhang", "T1", "later", until=at("20 10:00"))
    with_the_lead.run_until(at("20 11:00"))

    assert sent(with_the_lead, since="16 16:00") == ["16 16:10 answer lead"]
    assert "3月20日" in last(with_the_lead, "lead").text


@pytest.mark.parametrize(
    ("button", "more"), [("hand_to", {"by": "wang"}), ("question", {"note": "哪天好"}), ("decide", {"note": "先放"})]
)
def test_nothing_is_called_done_that_could_reach_nobody(with_the_lead, button, more):
    for person in ("zhang", "wang"):
        change(with_the_lead, person, interaction_policy={"allow_proactive_ping": False})

    assert "联系不上" in with_the_lead.press("lead", "T1", button, **more)
    assert concern().holder_id == "lead"


def test_a_blockers_manager_decides_only_the_blockers_part(world):
    change(world, "wang", report_to="chen")
    asked(world)
    world.press("zhang", "T1", "blocked", by="wang")
    world.run_until(at("17 12:00"))
    world.press("chen", "T1", "dismiss")
    world.run_until(at("17 13:00"))

    assert (concern().is_open, concern().holder_id, sent(world)[-1]) == (True, "zhang", "17 12:10 update zhang")
    assert "陈静决定不再请王五协助" in last(world).text


@pytest.mark.parametrize(
    ("person", "button", "more"),
    [
        ("zhang", "done", {}),
        ("zhang", "on_it", {"note": "马上好"}),
        ("lead", "dismiss", {}),
        ("lead", "hand_to", {"by": "wang"}),
        ("lead", "decide", {"note": "先放一放"}),
        ("lead", "question", {"note": "卡在哪"}),
    ],
)
@pytest.mark.slow
def test_a_pressed_answer_can_be_taken_back_and_the_ladder_goes_on(world, person, button, more):
    escalated(world)
    world.press(person, "T1", button, **more)
    pressed = next(each for each in cards(world, person) if "misread" in buttons(world, each))
    undo = next(each for each in world.feishu.controls(pressed.current_content) if each["text"]["content"] == "撤回")
    assert world.use(person, pressed, undo) == "已撤回。"
    world.run_until(at("17 16:00"))

    assert sent(world, since="17 11:00") == ["17 15:10 remind lead"]


@pytest.mark.slow
def test_whoever_has_heard_a_decision_hears_that_it_was_taken_back_and_an_hour_is_the_limit(with_the_lead):
    world = with_the_lead

    def decide_and_undo(until):
        world.press("lead", "T1", "decide", note="先放一放")
        (card,) = cards(world, "lead")
        undo = world.feishu.controls(card.current_content)[0]
        world.run_until(at(until))
        return world.use("lead", card, undo)

    decide_and_undo("16 15:30")
    world.run_until(at("16 15:50"))
    assert "李雷撤回了" in last(world).text
    assert "一小时内" in decide_and_undo("16 17:00")


@pytest.mark.slow
def test_the_top_of_a_chain_is_warned_of_nothing(world):
    overdue(world)
    world.run_until(at("19 12:00"))

    assert sent(world)[-1].endswith("remind head")
    assert not [word for word in ("如果", "HR 会") if word in last(world, "head").text]


def test_work_that_goes_quiet_again_is_listed_and_does_not_climb(world):
    escalated(world)
    world.activity("zhang", "T1")
    world.run_until(at("20 19:00"))

    assert [each[9:] for each in sent(world, since="17 11:00")] == ["ask zhang", "remind zhang"]
    assert concern().reason == "quiet_again"


def test_an_incident_goes_when_the_days_cards_are_used_up_and_a_task_does_not(world):
    world.policy(daily_outreach_limit=1, daily_emergency_limit=1)
    asked(world)
    overdue(world, "T2")
    for hour, item in ((13, "I1"), (14, "I2")):
        world.run_until(at(f"16 {hour}:00"))
        world.item(item, title="订单超时", owner="zhang", kind="incident")
    world.run_until(at("16 15:00"))

    assert [sent(world, item) for item in ("I1", "I2", "T2")] == [["16 13:10 ask zhang"], [], []]


def test_a_hold_covers_a_matter_that_is_handed_to_the_team(world):
    escalated(world)
    Person.objects.get(pk="sun").holds.create(until=at("19 10:00"))
    world.press("lead", "T1", "hand_to", by="zhao")
    world.run_until(at("19 11:00"))

    assert [each for each in sent(world) if each.endswith("zhao")] == ["19 10:00 ask zhao"]


def test_a_note_is_kept_once_and_not_in_the_press(with_the_lead):
    assert Answer.objects.get().status.note == "沙箱不稳定"
    assert "沙箱" not in str(list(Fact.objects.filter(fact_type="press").values_list("content")))
