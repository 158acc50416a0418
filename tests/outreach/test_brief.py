import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from facts.models import WorkItem, WorkStatus
from outreach.answers.statuses import withhold
from outreach.brief.entries import load_entries
from outreach.snapshot import deciding
from people.company import load_company
from people.models import Person
from tests.story import TITLE, at, buttons, cards, change, concern, overdue, sent


@pytest.fixture
def world(world):
    world.policy(brief_at="09:30")
    return world


def briefs(world, to):
    return [f"{line.at:%d %H:%M} {line.about}" for line in world.transcript() if (line.kind, line.to) == ("brief", to)]


def test_a_normal_matter_stops_at_the_first_manager_and_the_second_reads_of_it(world):
    overdue(world)
    world.run_until(at("20 19:00"))

    assert [line.split(" ", 2)[2] for line in sent(world) if "brief" not in line] == [
        *("ask zhang", "remind zhang", "escalate lead", "remind lead")
    ]
    assert briefs(world, "zhang") == ["16 09:40 T1"]
    assert briefs(world, "lead") == ["17 09:40 T1", "18 09:40 T1"], "the second time, it is with the lead"
    assert (concern().state, briefs(world, "head")) == ("stalled", ["18 09:40 T1"])


def test_a_second_manager_who_has_stopped_their_brief_is_escalated_to(world):
    world.say("head", "/brief off")
    overdue(world)
    world.run_until(at("18 12:00"))
    assert [line.kind for line in world.transcript() if line.to == "head"][:2] == ["reply", "escalate"]
    assert briefs(world, "head") == []


def test_a_matter_is_listed_again_only_when_it_has_changed(world):
    overdue(world)
    world.run_until(at("16 13:00"))
    world.press("zhang", "T1", "later", until=at("30 10:00"))
    world.run_until(at("18 12:00"))
    WorkStatus.objects.create(item_id="T1", person_id="zhang", cause="等安全评审")
    world.run_until(at("20 12:00"))

    assert briefs(world, "lead") == ["17 09:40 T1", "19 09:40 T1"]
    assert "等安全评审" in cards(world, "lead")[-1].text
    assert "没有进展" not in cards(world, "lead")[-1].text


def test_danger_comes_first_and_what_is_beyond_ten_is_counted_and_comes_next(world, settings):
    settings.QINGHAI_HOSTS = ["qinghai.example.com"]
    world.policy(notice_danger=True)
    for n in range(10):
        WorkItem.objects.create(pk=f"A{n}", title=f"任务{n}", owner_id="zhang", due_on=at("17 09:00").date())
    world.item("H", title="对账", owner="zhang", due="2026-03-17", priority="high")
    world.item("B", title="依赖", owner="zhao", due="2026-04-17")
    world.item("Z", title="上线", owner="zhang", due="2026-03-17", priority="low", depends_on=["B"])
    world.run_until(at("17 10:00"))

    listed = briefs(world, "zhang")
    assert (listed[:2], listed[10:]) == (["16 09:40 Z", "16 09:40 H"], ["17 09:40 A8", "17 09:40 A9"])
    assert "另有 2 项，见控制台：https://qinghai.example.com/me/" in cards(world, "zhang")[0].text


def test_a_brief_takes_the_place_of_that_days_reports(world):
    world.item("own", title="周报", owner="lead", due="2026-03-17")
    overdue(world, priority="high")
    world.run_until(at("16 13:00"))
    world.press("zhang", "T1", "later", until=at("17 10:00"))
    world.run_until(at("17 15:00"))

    assert [line for line in sent(world) if line.endswith("lead")] == ["17 09:40 brief lead"]
    assert briefs(world, "boss") == ["17 09:40 T1"]


def test_on_a_day_with_no_brief_a_report_goes_as_usual(world):
    overdue(world, priority="high")
    world.run_until(at("16 13:00"))
    assert sent(world) == ["16 09:40 brief zhang", "16 12:10 ask zhang", "16 12:20 report lead"]


def test_sensitive_matters_and_the_backlog_never_appear(world):
    overdue(world, title="裁员名单", priority="high")
    overdue(world, "old", due="2026-01-05")
    world.run_until(at("17 12:00"))
    assert [line for line in world.transcript() if line.kind == "brief"] == []


def test_work_that_is_done_before_the_brief_leaves_is_left_out(world):
    overdue(world)
    world.run_until(at("16 09:35"))
    world.item("T1", state="done")
    world.run_until(at("16 12:00"))
    assert cards(world, "zhang") == []


def test_a_brief_that_could_not_leave_on_its_day_is_not_sent_late(world):
    overdue(world, due="2026-03-17 18:00")
    world.policy(mode="paused")
    world.run_until(at("17 09:00"))
    world.policy(mode="live")
    world.run_until(at("17 12:00"))
    assert briefs(world, "zhang") == ["17 09:40 T1"]


def test_it_keeps_to_the_readers_own_day(world):
    change(world, "zhang", leave=[(at("16 00:00"), at("16 14:00"))])
    change(world, "wang", timezone="Europe/London")
    overdue(world, due="2026-03-17")
    overdue(world, "T2", owner="wang", due="2026-03-17")
    world.run_until(at("16 19:00"))
    assert (briefs(world, "zhang"), briefs(world, "wang")) == (["16 14:10 T1"], ["16 17:40 T2"])


def test_moving_it_brings_no_second_brief_that_day(world):
    overdue(world, due="2026-03-17")
    world.run_until(at("16 10:00"))
    overdue(world, "T2", due="2026-03-18 15:00")
    world.say("zhang", "/brief 14:00")
    assert "14:00" in cards(world, "zhang")[-1].text

    world.run_until(at("17 15:00"))
    assert briefs(world, "zhang") == ["16 09:40 T1", "17 14:10 T2"]


@pytest.mark.parametrize(("words", "answer"), [("/brief 03:00", "09:00"), ("/brief 明天", "有效的时间")])
def test_a_time_that_cannot_be_is_refused_with_the_reason(world, words, answer):
    world.say("zhang", words)
    assert answer in cards(world, "zhang")[-1].text
    assert Person.objects.get(pk="zhang").brief_at is None


def test_entries_take_the_same_queries_for_any_amount_of_work(world):
    def queries(first, last):
        for n in range(first, last):
            WorkItem.objects.create(pk=f"T{n}", title="脚本", owner_id="zhang", due_at=at("13 10:00"))
        world.policy(notice_danger=True)
        company = load_company(["lead", "zhang"])
        with CaptureQueriesContext(connection) as made:
            assert len(load_entries(list(company.people.values()), company, {})["lead"]) == last
        return len(made)

    assert queries(0, 1) == queries(1, 8)


def stalled(world):
    """Wednesday 10:00, with T1 in the department head's brief."""
    overdue(world)
    world.run_until(at("18 10:00"))


def since(world, when):
    return [line.split(" ", 2)[2] for line in sent(world, since=when)]


def test_a_manager_whom_the_ladder_spared_decides_from_their_brief(world):
    stalled(world)
    world.press("head", "T1", "decide", until=at("20 15:00"), note="先保支付")
    world.run_until(at("18 19:00"))

    assert since(world, "18 10:00") == ["decision zhang"]
    assert "先保支付" in cards(world, "zhang")[-1].text


def test_a_question_from_a_brief_brings_its_answer_back(world):
    stalled(world)
    world.press("head", "T1", "question", note="卡在哪里")
    world.run_until(at("18 11:00"))
    world.press("zhang", "T1", "later", until=at("20 15:00"), note="等安全评审")
    world.run_until(at("18 19:00"))

    assert since(world, "18 10:00") == ["question zhang", "answer head"]
    assert "等安全评审" in cards(world, "head")[-1].text


def test_a_briefs_buttons_go_when_its_matter_ends_or_its_reader_is_no_longer_above(world):
    stalled(world)
    change(world, "lead", report_to="sun")
    world.press("head", "T1", "dismiss")
    assert concern().is_open

    world.item("T1", state="done")
    world.run_until(at("18 10:05"))
    assert not buttons(world, cards(world, "lead")[-1]) & {"open", "question"}


def test_an_owner_who_gives_a_date_from_their_brief_is_left_in_peace_until_then(world):
    overdue(world, due="2026-03-17 10:00")
    world.run_until(at("16 10:00"))
    world.press("zhang", "T1", "later", until=at("19 10:00"), note="源库字段改了")
    world.run_until(at("19 17:00"))

    assert since(world, "16 10:00") == ["brief lead", "ask zhang", "remind zhang"]
    assert "源库字段改了" in cards(world, "lead")[0].text


def test_an_owner_who_says_done_from_their_brief_is_not_asked(world):
    overdue(world)
    world.run_until(at("16 10:00"))
    world.press("zhang", "T1", "done")
    world.run_until(at("17 19:00"))
    assert (since(world, "16 10:00"), concern().reason) == ([], "said_done")


def test_a_date_that_is_refused_leaves_the_buttons_working(world):
    overdue(world)
    world.run_until(at("16 10:00"))
    assert "一年" in world.press("zhang", "T1", "later", until=at("15 10:00"))
    world.run_until(at("16 11:00"))
    world.press("zhang", "T1", "later", until=at("17 10:00"))
    assert concern().reason == "new_date"


def test_a_manager_has_the_owner_of_a_task_in_danger_asked(world):
    world.item("B", title="依赖", owner="zhao", due="2026-04-17")
    overdue(world, due="2026-03-20", depends_on=["B"])
    world.policy(notice_danger=True)
    world.run_until(at("16 14:00"))
    for _twice in range(2):
        assert "有消息就告诉你" in world.press("lead", "T1", "nudge")
    world.run_until(at("16 15:00"))
    assert since(world, "16 14:00") == ["ask zhang"]


def test_ten_matters_with_their_buttons_fit_on_one_card(world):
    for n in range(10):
        WorkItem.objects.create(pk=f"T{n}", title=TITLE * 3, owner_id="zhang", due_at=at("13 10:00"))
    world.run_until(at("16 10:00"))
    assert len(briefs(world, "lead")) == 10


def test_a_withheld_status_leaves_the_brief_that_showed_it(world):
    overdue(world, due="2026-03-17 15:00")
    world.run_until(at("16 10:00"))
    world.press("zhang", "T1", "later", until=at("19 10:00"), note="源库字段改了")
    world.run_until(at("17 10:00"))
    assert "源库字段改了" in cards(world, "lead")[-1].current_text

    with deciding(concerns=[concern().pk]) as snapshot:
        (matter,) = snapshot.matters.values()
        withhold(matter, matter.answers[-1])
    world.run_until(at("17 10:05"))

    shown = cards(world, "lead")[-1].current_text
    assert ("源库字段改了" in shown, "3月19日" in shown) == (False, True)


def test_work_in_a_sensitive_project_is_in_no_brief_and_no_warning(world):
    world.item("B", title="名单确认", owner="zhao", due="2026-04-17", project="二季度裁员")
    overdue(world, due="2026-03-17", depends_on=["B"])
    overdue(world, "T2", due="2026-03-10", project="二季度裁员")
    world.policy(notice_danger=True)
    world.run_until(at("16 10:00"))
    assert [(line.kind, line.to, line.about) for line in world.transcript() if line.kind != "ask"] == [
        ("brief", "zhang", "T1")
    ]


def test_a_promise_made_anew_is_in_no_managers_brief_until_they_stand_by_it(world):
    overdue(world, due="2026-03-13 10:00")
    world.run_until(at("16 09:15"))
    world.press("zhang", "T1", "on_it")
    WorkItem.objects.update(is_confirmed=False, waiting_since=at("16 09:20"))
    world.run_until(at("16 10:00"))
    assert briefs(world, "lead") == []
