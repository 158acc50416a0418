import pytest
import time_machine

from facts.models import Fact
from people.models import ManagerNotes, Person, Policy, WorkState
from tests.console.growing import assert_fixed_queries, open_concern
from tests.console.helpers import asked, text_of
from tests.factories import PersonFactory
from tests.story import at, change
from tests.waiting import wait


@pytest.fixture
def me(login):
    with time_machine.travel(at("16 09:00"), tick=False):
        PersonFactory(person_id="zhang")
        yield login("zhang")


def post(client, action, **data):
    return text_of(client.post(f"/me/{action}/", data, follow=True))


def zhang():
    return Person.objects.get(pk="zhang")


def set_policy(**fields):
    Policy.objects.update_or_create(pk=1, defaults=fields)


def test_the_page_and_the_download_tell_my_story_and_nobody_elses(world, login):
    asked(world, "T1")
    asked(world, "T2", owner="wang")
    world.say("zhang", "<i>我再看看</i>")
    world.say("wang", "别人的话")
    world.press("zhang", "T1", "not_mine")
    wait(world, minutes=15)
    Person.objects.filter(pk="zhang").update(risks="可能跳槽", strengths="熟悉支付")
    ManagerNotes.objects.create(person_id="zhang", summary="需要多鼓励")
    WorkState.objects.update_or_create(person_id="zhang", defaults={"recent_risk_flags": ["连续延期"]})
    zhang().intents.create(kind="ask", reason="silence", about_id="zhang", urgency=1, status="sent")

    client = login("zhang", is_superuser=True)
    response, download = client.get("/me/"), client.get("/me/download/")
    page, data = text_of(response), download.json()

    assert "Question 任务T1 It is past due" in page
    assert "Escalation 李雷 · 任务T1 The person asked said it is not theirs." in page
    assert "Checks after a silence 1" in page
    assert "may also keep notes" in page
    assert "&lt;i&gt;我再看看" in response.text
    for hidden in ("任务T2", "别人的话", "可能跳槽", "需要多鼓励", "连续延期", "trust_level", "Trust level"):
        assert hidden not in response.text + download.text
    assert "attachment" in download["Content-Disposition"]
    assert data["person"]["profile"]["strengths"] == "熟悉支付"
    assert data["contacts"][-1]["matters"][0]["reason"] == "overdue"
    assert [(each["who"], each["item"]) for each in data["others_told"]] == [("李雷", "T1")]
    assert [each["text"] for each in data["words"]] == ["<i>我再看看</i>"]
    assert [each["id"] for each in data["open_work"]] == ["T1"]
    assert len(data["silence_checks"]) == 1


def test_a_colleagues_message_is_listed_as_theirs_and_not_as_a_reply(world, login):
    change(world, "lead", skill_role="user")
    world.say("lead", "/send 王五 下午三点开会")
    wang = login("wang")

    page = text_of(wang.get("/me/"))
    assert "A message from 李雷, passed on." in page
    assert "In reply to you" not in page
    [contact] = wang.get("/me/download/").json()["contacts"]
    assert (contact["is_reply"], contact["passed_on_for"]) == (False, "李雷")


def test_a_login_with_no_person_is_told_so(hr):
    assert "not linked to anyone" in text_of(hr.get("/me/"))
    assert hr.get("/me/download/").status_code == 403


def test_i_correct_my_work_state_but_not_the_risk_flags(me):
    WorkState.objects.create(person_id="zhang", current_focus="旧项目", recent_risk_flags=["连续延期"])

    assert "at most 2000" in post(me, "work_state", current_focus="长" * 2001)
    post(me, "work_state", current_focus="网关", blockers="等评审\r\n\r\n 等机器", recent_risk_flags="")
    state = WorkState.objects.get()
    assert (state.current_focus, state.blockers, state.recent_risk_flags) == (
        "网关",
        ["等评审", "等机器"],
        ["连续延期"],
    )


@pytest.mark.slow
def test_leave_is_bounded_and_cancelling_gives_back_only_what_was_not_taken(me):
    set_policy(own_leave_days=10)
    for first, last, complaint in [
        ("", "", "Choose the first"),
        ("2026-03-20", "2026-03-19", "must end after"),
        ("2026-03-01", "2026-03-02", "a week ago"),
        ("9999-12-31", "", "a year ahead"),
        ("2026-04-01", "2026-04-11", "enter yourself: 10. For more"),
    ]:
        assert complaint in post(me, "leave", first_day=first, last_day=last)

    post(me, "leave", first_day="2026-03-14", last_day="2026-03-18")
    assert "already have leave" in post(me, "leave", first_day="2026-03-18")
    assert "enter yourself: 4." in post(me, "leave", first_day="2026-03-30")
    begun, coming = zhang().leaves.all()
    assert (coming.starts_at, coming.ends_at) == (at("30 00:00"), at("31 00:00"))

    post(me, f"leave/{coming.pk}/cancel")
    assert "enter yourself: 8." in post(me, f"leave/{begun.pk}/cancel")
    assert [leave.ends_at for leave in zhang().leaves.all()] == [at("16 09:00")]
    theirs = PersonFactory().leaves.create(starts_at=at("20 00:00"), ends_at=at("21 00:00"))
    assert me.post(f"/me/leave/{theirs.pk}/cancel/").status_code == 404


def test_my_delegate_is_a_colleague_who_is_here_or_nobody(me):
    for refused in ("zhang", PersonFactory(status="left").pk):
        assert "valid choice" in post(me, "delegate", delegate=refused)
    post(me, "delegate", delegate=PersonFactory(person_id="wang").pk)
    assert zhang().delegate_id == "wang"
    post(me, "delegate", delegate="")
    assert zhang().delegate is None


@pytest.mark.slow
def test_hours_and_limit_stay_within_what_the_admin_allows(me):
    set_policy(lunch_break_start="12:00", lunch_break_end="13:00")

    def choose(start="", end="", limit=""):
        return post(me, "contact", work_hours_start=start, work_hours_end=end, max_proactive_contacts_per_day=limit)

    def chosen():
        return str(zhang().work_hours_start), zhang().max_proactive_contacts_per_day

    assert "at least 8 a day, not counting" in choose("09:00", "17:00")
    assert "at least 8 a day, not counting" in choose("23:30", "00:30")
    assert "Give both" in choose("09:00")
    assert all("from 2 to 5" in choose(limit=limit) for limit in (0, 1, 6))
    assert chosen() == ("None", None)
    choose("22:00", "06:00", 2)
    assert chosen() == ("22:00:00", 2)

    Person.objects.update(work_hours_end="02:00", max_proactive_contacts_per_day=1)
    assert "are saved" in choose("22:00", "02:00", 1)
    set_policy(own_hours_allowed=False)
    choose("08:00", "20:00", 3)
    assert chosen() == ("22:00:00", 3)


def test_the_page_and_the_download_make_a_fixed_number_of_queries(me):
    def grow():
        concern = open_concern(zhang())
        for person in (zhang(), PersonFactory()):
            sent = {"kind": "ask", "reason": "overdue", "urgency": 1, "status": "sent", "sent_at": at("16 09:00")}
            intent = concern.intents.create(turn=concern.turns.get(), recipient=person, about_id="zhang", **sent)
            person.messages.create(lane="ordinary", status="sent").sections.create(intent=intent, title="任务")
        Fact.objects.create(fact_type="message", person_id="zhang", content={"text": "好"}, occurred_at=at("16 09:00"))

    assert_fixed_queries(me, ["/me/", "/me/download/"], grow)


def test_i_move_or_stop_my_brief(me):
    assert "has not switched daily briefs on" in post(me, "brief", wants_brief="on", brief_at="10:00")

    set_policy(brief_at="09:30")
    assert "09:00" in post(me, "brief", wants_brief="on", brief_at="23:00")
    assert zhang().brief_at is None
    post(me, "brief", wants_brief="on", brief_at="10:00")
    assert (zhang().wants_brief, f"{zhang().brief_at:%H:%M}") == (True, "10:00")
    post(me, "brief")
    assert not zhang().wants_brief


def test_past_leave_is_listed_and_can_be_cancelled_unless_it_was_taken(me):
    page = post(me, "leave", first_day="2026-03-10", last_day="2026-03-12")
    assert "On leave from 10 Mar to 12 Mar Cancel this leave" in page
    cancel = f"leave/{zhang().leaves.get().pk}/cancel"
    assert all("enter yourself: 30." in post(me, cancel) for _press in range(2))

    assert all("Your leave is saved" in post(me, "leave", first_day="2026-03-17") for _press in range(2))
    with time_machine.travel(at("19 09:00"), tick=False):
        page = post(me, f"leave/{zhang().leaves.get().pk}/cancel")
    assert "On leave on 17 Mar Taken." in page
    assert "enter yourself: 29." in page


@pytest.mark.parametrize(("cancelled", "starts"), [("16 09:05", "16 00:00"), ("16 14:00", "16 14:00")])
def test_cancelled_leave_does_not_block_its_day(me, cancelled, starts):
    post(me, "leave", first_day="2026-03-16")
    with time_machine.travel(at(cancelled), tick=False):
        post(me, f"leave/{zhang().leaves.get().pk}/cancel")
        post(me, "leave", first_day="2026-03-16")

    assert zhang().leaves.values_list("starts_at", "ends_at").last() == (at(starts), at("17 00:00"))


def test_a_refused_value_stays_in_its_form(me):
    page = me.post("/me/leave/", {"first_day": "2026-03-20", "last_day": "2026-03-19"}, follow=True)

    assert 'value="2026-03-20"' in page.text
    assert 'value="2026-03-20"' not in me.get("/me/").text
