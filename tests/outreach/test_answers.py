import pytest

from connectors.feishu import client
from outreach.answers import Refused
from outreach.managing import approvals_for, decide
from outreach.models import Answer, Message
from people.models import Department, Person
from tests.story import asked, at, buttons, cards, change, concern, escalated, overdue, sent


def manager(person):
    return Person.objects.get(pk=person)


def test_only_the_recipient_can_answer_a_card(world):
    asked(world)

    assert world.press("wang", "T1", "done", card_of="zhang") == "这张卡片是发给别人的。"
    assert concern().state == "waiting"


def test_a_press_costs_one_update_which_goes_to_whoever_was_asked_last(world, monkeypatch):
    escalated(world)
    updates = []
    patch = client.patch_card
    monkeypatch.setattr(client, "patch_card", lambda *arguments: updates.append(patch(*arguments)))
    world.press("zhang", "T1", "done")
    world.run_until(at("17 11:01"))

    (first, pressed), (escalation,) = cards(world, "zhang"), cards(world, "lead")
    assert len(updates) == 1
    assert "你的答复：已完成" in pressed.current_text
    assert "已答复完成" in escalation.current_text
    assert buttons(world, escalation) == {"useful", "not_useful", "why"}

    assert "不需要你答复" in world.use("zhang", first, world.feishu.controls(first.content)[0])
    assert "done" not in buttons(world, first)


def test_a_card_is_updated_when_the_source_settles_the_matter_even_across_an_outage(world):
    asked(world)
    world.feishu.down()
    overdue(world, state="cancelled")
    world.run_until(at("16 13:10"))
    world.feishu.up()
    world.run_until(at("16 13:15"))

    assert "来源系统显示已取消" in cards(world, "zhang")[0].current_text


def test_an_answer_stops_an_escalation_that_is_about_to_leave(world):
    overdue(world)
    world.run_until(at("17 10:25"))
    world.press("zhang", "T1", "later", until=at("19 10:00"))
    world.run_until(at("19 13:00"))

    assert sent(world, since="17 00:00") == ["19 12:10 ask zhang"]
    assert "预计 3月19日" in cards(world, "zhang")[-1].text


def test_a_new_date_is_honoured_in_spite_of_activity_in_between(world):
    asked(world)
    world.press("zhang", "T1", "later", until=at("20 10:00"))
    world.activity("zhang", "T1")
    world.run_until(at("20 13:00"))

    assert sent(world, since="16 13:00") == ["20 12:10 ask zhang"]


def test_pressing_twice_is_one_answer(world):
    asked(world)
    for _ in range(3):
        world.press("zhang", "T1", "later", until=at("18 10:00"))
    world.run_until(at("17 19:00"))

    assert (Answer.objects.count(), cards(world, "lead")) == (1, [])


@pytest.mark.parametrize(
    ("button", "details"),
    [
        ("later", {"until": at("16 12:00")}),
        ("later", {"until": at("16 12:00").replace(year=2028)}),
        ("blocked", {"by": "zhang"}),
    ],
)
def test_an_impossible_answer_is_refused_and_changes_nothing(world, button, details):
    asked(world)

    assert world.press("zhang", "T1", button, **details).startswith("请选择")
    assert (Answer.objects.count(), concern().state) == (0, "waiting")


@pytest.mark.slow
def test_a_blockers_ladder_is_their_own_and_the_owner_is_left_in_peace(world):
    change(world, "wang", report_to="chen")
    asked(world)
    world.press("zhang", "T1", "blocked", by="wang")
    world.run_until(at("17 12:00"))
    world.press("wang", "T1", "done")
    world.run_until(at("18 13:00"))

    assert sent(world, since="16 13:00") == [
        *("16 13:10 ask wang", "16 13:20 report chen", "16 17:20 remind wang", "17 11:30 escalate chen"),
        *("17 12:10 update zhang", "18 12:10 ask zhang"),
    ]


@pytest.mark.slow
def test_a_circle_of_blockers_goes_to_the_owners_manager(world):
    change(world, "wang", report_to="chen")
    asked(world)
    world.press("zhang", "T1", "blocked", by="wang")
    world.run_until(at("16 14:00"))
    world.press("wang", "T1", "blocked", by="zhang")
    world.run_until(at("16 15:00"))

    assert sent(world, since="16 14:00") == ["16 14:10 escalate lead"]
    assert "互相等待" in cards(world, "lead")[0].text


def test_the_owner_can_finish_without_the_blocker(world):
    asked(world)
    world.press("zhang", "T1", "blocked", by="wang")
    world.press("zhang", "T1", "done")
    world.run_until(at("17 19:00"))

    assert sent(world) == ["16 12:10 ask zhang"]


def test_blocked_with_no_name_asks_the_manager_for_help(world):
    asked(world)
    world.press("zhang", "T1", "blocked")
    world.run_until(at("16 14:00"))

    assert sent(world, since="16 13:00") == ["16 13:10 escalate lead"]
    assert "需要你的帮助" in cards(world, "lead")[0].text


@pytest.mark.slow
def test_after_a_manager_takes_it_the_ladder_goes_on_from_them(world):
    escalated(world)
    world.press("lead", "T1", "take")
    world.run_until(at("20 12:00"))

    assert sent(world, since="17 11:00") == ["19 11:10 ask lead", "19 15:20 remind lead", "20 09:30 escalate head"]


@pytest.mark.slow
def test_a_manager_hands_a_matter_over_and_the_ladder_is_the_colleagues(world):
    escalated(world)
    world.press("lead", "T1", "hand_to", by="zhao")
    world.run_until(at("18 10:00"))

    assert sent(world, since="17 11:00") == [
        "17 11:10 ask zhao",
        "17 11:10 update zhang",
        "17 15:20 remind zhao",
        "18 09:30 escalate sun",
    ]
    assert "不需要你答复" in world.press("zhang", "T1", "done")


@pytest.mark.parametrize(("button", "by", "state"), [("dismiss", None, "closed"), ("hand_to", "wang", "contacting")])
def test_a_manager_can_settle_a_whole_card(world, button, by, state):
    overdue(world, "T2")
    escalated(world)
    world.press("lead", None, button, by=by)

    assert [concern(item).state for item in ("T1", "T2")] == [state, state]


@pytest.mark.slow
def test_a_manager_settles_a_stalled_matter_in_the_console_but_only_their_own_teams(world):
    overdue(world)
    world.run_until(at("23 10:00"))
    for outsider in ("sun", "zhang"):
        with pytest.raises(Refused):
            decide(manager(outsider), concern().pk, Answer.Meaning.DISMISS)
    decide(manager("lead"), concern().pk, Answer.Meaning.HAND_TO, manager("wang"))
    world.run_until(at("23 11:00"))

    assert sent(world, since="23 00:00") == ["23 10:10 ask wang", "23 10:10 update zhang"]


def test_an_approval_given_in_the_console_works_once_and_spares_the_card(world):
    asked(world)
    world.press("zhang", "T1", "blocked", by="zhao")
    with pytest.raises(Refused):
        decide(manager("head"), concern().pk, Answer.Meaning.APPROVE)
    decide(manager("lead"), concern().pk, Answer.Meaning.APPROVE)
    world.run_until(at("16 15:00"))

    assert sent(world, since="16 13:00") == ["16 13:10 ask zhao"]
    assert not approvals_for(manager("lead"))


def test_departments_under_one_top_level_department_need_no_approval(world):
    Department.objects.filter(name="市场部").update(parent=Department.objects.get(name="研发部"))
    asked(world)
    world.press("zhang", "T1", "blocked", by="zhao")
    world.run_until(at("16 14:00"))

    assert sent(world, since="16 13:00") == ["16 13:10 ask zhao", "16 13:20 report sun"]


def test_an_unreachable_approver_is_passed_over_and_nobody_crosses_departments_unapproved(world):
    change(world, "lead", status="left")
    change(world, "zhao", interaction_policy={"allow_proactive_ping": False})
    asked(world)
    world.press("zhang", "T1", "blocked", by="zhao")
    world.run_until(at("16 15:00"))

    assert sent(world, since="16 13:00") == ["16 13:10 approval head"]


def test_a_card_takes_feedback_and_explains_itself(world):
    overdue(world)
    world.run_until(at("16 17:00"))
    world.press("zhang", None, "not_useful")
    world.press("zhang", None, "why")

    assert list(Message.objects.values_list("was_useful", flat=True)) == [None, False, None]
    assert "已过截止时间，近期也没有进展记录。 到时间仍没有结论。" in cards(world, "zhang")[-1].text


@pytest.mark.parametrize(("button", "by", "holder"), [("hand_to", "wang", "wang"), ("take", None, "lead")])
@pytest.mark.slow
def test_activity_does_not_send_a_matter_back_to_the_owner_it_was_taken_from(world, button, by, holder):
    escalated(world)
    world.press("lead", "T1", button, by=by)
    world.run_until(at("19 12:00" if button == "take" else "17 12:00"))
    world.activity(holder, "T1")
    world.run_until(at("20 13:00" if button == "take" else "18 13:00"))

    assert [step[9:] for step in sent(world, since="17 11:00") if "update" not in step] == [f"ask {holder}"] * 2


@pytest.mark.slow
def test_a_blocker_named_after_a_commit_or_for_a_second_time_is_asked(world):
    asked(world)
    world.press("zhang", "T1", "later", until=at("20 10:00"))
    world.activity("zhang", "T1")
    world.run_until(at("16 13:30"))
    world.press("zhang", "T1", "blocked", by="wang")
    world.run_until(at("16 14:00"))
    world.press("wang", "T1", "done")
    world.press("zhang", "T1", "blocked", by="wang")
    world.run_until(at("16 18:00"))

    assert [step for step in sent(world) if "wang" in step] == ["16 13:40 ask wang", "16 17:40 ask wang"]


def test_a_matter_lowered_before_the_question_leaves_is_not_reported(world):
    overdue(world, priority="high")
    world.run_until(at("16 12:05"))
    overdue(world, priority="normal")
    world.run_until(at("16 13:00"))

    assert sent(world) == ["16 12:10 ask zhang"]
