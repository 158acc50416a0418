import re
from datetime import date

import pytest
from django.urls import reverse

from concerns.models import Concern
from facts.items import put_item
from facts.models import WorkItem
from outreach.models import Answer, TeamHold
from people.models import ChannelBinding, ManagerNotes, Person
from tests.console.growing import assert_fixed_queries, open_concern
from tests.console.helpers import asked, overdue, story, text_of
from tests.factories import PersonFactory, WorkItemFactory
from tests.plans import launch, ownerless
from tests.skills.chatting import ask
from tests.story import at, cards, change
from tests.waiting import wait

LONG_AGO = "2025-06-01"


@pytest.fixture
def lead(world, login):
    return login("lead")


def post(client, action, **data):
    return text_of(client.post(f"/team/{action}/", data, follow=True))


def asks(world):
    wait(world, minutes=15)
    return [(line.to, line.about) for line in world.transcript() if line.kind == "ask"]


def escalated(world, *item_ids):
    concerns = [asked(world, item_id).pk for item_id in item_ids]
    for item_id in item_ids:
        world.press("zhang", item_id, "not_mine")
    wait(world, minutes=15)
    return concerns


@pytest.mark.parametrize(("meaning", "is_asked"), [("approve", True), ("reject", False)])
def test_an_approval_is_decided_by_the_manager_it_waits_on(world, lead, login, hr, meaning, is_asked):
    concern = asked(world)
    world.press("zhang", "T1", "blocked", by="zhao")

    assert "May Qinghai ask 赵六" in text_of(lead.get("/team/"))
    assert "no longer needs an answer" in post(login("sun"), "decide", concern=concern.pk, meaning=meaning)
    assert "May Qinghai ask" not in post(lead, "decide", concern=concern.pk, meaning=meaning)
    assert (("zhao", "T1") in asks(world)) == is_asked
    assert "李雷 decided in the console" in story(hr, concern)


def test_the_backlog_is_followed_or_ignored_in_bulk(world, lead, hr):
    first, second, third = (overdue(world, name, due=LONG_AGO) for name in ("T1", "T2", "T3"))

    assert "Done for 2 matters." in post(lead, "backlog", concern=[first.pk, second.pk], choice="follow")
    assert "There is no backlog." in post(lead, "backlog", concern=third.pk, choice="ignore")
    assert asks(world) == [("zhang", "T1"), ("zhang", "T2")]
    assert "taken out of the backlog 李雷" in story(hr, first)


def test_another_teams_backlog_is_for_its_manager_or_an_admin(world, lead, admin):
    ours, theirs = overdue(world, due=LONG_AGO), overdue(world, "T2", owner="zhao", due=LONG_AGO)

    assert "任务T2" not in text_of(lead.get("/team/"))
    outcome = post(lead, "backlog", concern=[ours.pk, theirs.pk], choice="ignore")
    assert "Done for 1 matter." in outcome
    assert "not in your team" in outcome

    assert "任务T2" in text_of(admin.get("/team/"))
    post(admin, "backlog", concern=theirs.pk, choice="follow")
    assert asks(world) == [("zhao", "T2")]


def test_the_teams_open_matters_are_listed_with_what_waits_on_the_manager_first(world, lead):
    asked(world, "T0", owner="wang")
    escalated(world, "T1")
    overdue(world, "T2", owner="zhao")
    overdue(world, "T3", title="裁员名单")
    page = text_of(lead.get("/team/"))

    assert page.index("任务T1") < page.index("Other open matters 1") < page.index("任务T0")
    assert "said it is not theirs" in page
    assert "张三 1 王五 1" in page
    assert [word for word in ("任务T2", "赵六 1", "裁员") if word in page] == []

    world.press("wang", "T0", "blocked", by="zhang")
    page = text_of(lead.get("/team/"))
    # A blocker is waited for, and the matter stays with whoever holds it.
    assert ("张三 1 王五 1" in page, "Now with 张三" in page) == (True, True)


def test_a_leavers_work_is_handed_over_though_the_source_still_names_them(world, lead, login):
    overdue(world, "LATE")
    overdue(world, "LATER", due="2026-03-17 10:00")
    overdue(world, "SECRET", due="2026-04-01", title="裁员名单")
    overdue(world, "DONE", state="done")
    WorkItem.objects.filter(pk="LATE").update(private_title="密钥泄露")
    change(world, "zhang", status="left")

    assert "张三 Open work items: 3" in text_of(lead.get("/team/"))
    page = text_of(lead.get("/team/leavers/zhang/"))
    assert [word in page for word in ("任务LATE ", "任务LATER", "Title not shown Task SECRET")] == [True] * 3
    assert [word for word in ("裁员", "密钥", "DONE") if word in page] == []
    assert login("sun").post("/team/leavers/zhang/hand_over/", {"item": "LATE", "colleague": "zhao"}).status_code == 404
    assert lead.get("/team/leavers/wang/").status_code == 404
    assert "valid choice" in post(lead, "leavers/zhang/hand_over", item="LATE", colleague="zhang")

    outcome = post(lead, "leavers/zhang/hand_over", item=["LATE", "LATER", "DONE"], colleague="wang")
    assert "Done for 2 matters." in outcome
    assert "no longer open" in outcome
    zhang, chen = Person.objects.get(pk="zhang"), Person.objects.get(pk="chen")
    for item_id in ("LATE", "LATER"):
        put_item(item_id, {"owner": zhang, "waiting_since": at("01 09:00")}, source="tracker")
    assert asks(world) == [("wang", "LATE")]
    assert "密钥" not in str(cards(world, "wang")[0].current_content)
    assert WorkItem.objects.get(pk="LATER").waiting_since == at("16 09:00")

    put_item("LATE", {"owner": chen}, source="tracker")
    assert asks(world)[-1] == ("chen", "LATE")
    assert WorkItem.objects.get(pk="LATE").handed_over_at is None


def test_the_page_makes_a_fixed_number_of_queries(login):
    manager = PersonFactory()
    client = login(manager.pk)

    def grow():
        for state in ("waiting", "stalled", "backlog"):
            open_concern(PersonFactory(report_to=manager), state)
        WorkItemFactory(owner=PersonFactory(report_to=manager, status="left"))
        moved = ManagerNotes.objects.create(person=PersonFactory(), summary="细心").person
        Person.objects.filter(pk=moved.pk).update(report_to=manager)

    assert_fixed_queries(client, ["/team/"], grow)


def test_several_matters_are_handed_over_at_once(world, lead):
    post(lead, "decide", concern=escalated(world, "T1", "T2"), meaning="hand_to", colleague="wang")

    assert asks(world)[-2:] == [("wang", "T1"), ("wang", "T2")]
    assert "Nothing in your team is escalated" in text_of(lead.get("/team/"))


def test_a_stalled_matter_is_dismissed_by_its_own_manager_only(world, lead, login):
    concern = overdue(world)
    wait(world, days=4)

    assert "Stalled" in text_of(lead.get("/team/"))
    assert "not in your team" in post(login("chen", is_superuser=True), "decide", concern=concern.pk, meaning="dismiss")
    post(lead, "decide", concern=concern.pk, meaning="dismiss")
    assert Concern.objects.get().reason == "dismissed"


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        ({"concern": []}, "Tick at least one"),
        ({"concern": "junk"}, "whole number"),
        ({"concern": 10**9}, "closed"),
        ({"concern": 10**30}, "less than"),
        ({"meaning": "done"}, "valid choice"),
        ({"meaning": "hand_to"}, "Choose the colleague"),
        ({"meaning": "hand_to", "colleague": "nobody"}, "valid choice"),
    ],
)
def test_a_bad_decision_says_what_is_wrong_and_changes_nothing(world, lead, data, complaint):
    good = {"concern": escalated(world, "T1"), "meaning": "dismiss"}

    assert complaint in post(lead, "decide", **good | data)
    assert Concern.objects.get().holder_id == "lead"


def test_a_hold_keeps_the_team_in_peace_until_it_is_lifted(world, lead, login):
    assert "In force" in post(lead, "holds", resume_on="2026-03-20", note="上线周")
    overdue(world)
    assert asks(world) == []

    lift = f"holds/{TeamHold.objects.get().pk}/lift"
    assert "no such hold" in post(login("sun"), lift)
    assert "Lifted 16 Mar 09:15 上线周" in post(lead, lift)
    assert asks(world) == [("zhang", "T1")]


@pytest.mark.parametrize("day", ["", "2026-03-16", "9999-12-31", "2026-02-30"])
def test_a_hold_needs_a_day_in_the_coming_year(lead, day):
    assert "banner error" in lead.post("/team/holds/", {"resume_on": day}, follow=True).text
    assert not TeamHold.objects.exists()


def test_the_page_opens_with_danger_and_then_says_what_is_stuck_and_why(world, lead):
    launch(world)
    wait(world, minutes=15)
    WorkItem.objects.get(pk="pay").statuses.create(person_id="zhang", progress="约八成", cause="银行沙箱不稳定")
    response = lead.get("/team/")
    page = text_of(response)

    order = [
        "In danger 1",
        "星河上线",
        "It depends on “支付联调” (张三)",
        "Other open matters 1",
        "It holds up “星河上线”",
    ]
    assert sorted(order, key=page.index) == order
    assert "Timeline of “支付联调”" in page
    assert "约八成; held up by: 银行沙箱不稳定" in page
    assert [word for word in ("裁员", "品牌") if word in page] == []
    links = set(re.findall(r'href="(/outreach/\d+/|/team/projects/[^"]+)"', response.text))
    assert [lead.get(link).status_code for link in links] == [200, 200]


def test_late_work_with_nobody_to_ask_is_listed_for_its_projects_managers_and_the_admin(world, lead, login, admin):
    launch(world)
    ownerless("ours")
    ownerless("stray", project="")
    ownerless("coming", due_on=date(2026, 4, 30))
    ownerless("hidden", title="任务：调薪")
    ChannelBinding.objects.filter(person="wang").delete()
    overdue(world, "unbound", owner="wang", priority="low")

    def listed(client):
        return sorted(row.item.pk for row in client.get("/team/").context["ownerless"])

    assert listed(lead) == ["ours", "unbound"]
    assert listed(admin) == listed(login("boss")) == ["ours", "stray", "unbound"]
    assert "no known owner" in text_of(lead.get("/team/"))


def test_a_page_opened_earlier_does_not_override_a_hand_over(world, lead, login):
    concerns, head = escalated(world, "T1", "T2"), login("head")
    stale = {"seen": head.get("/team/").context["seen"], "meaning": "hand_to", "colleague": "chen"}
    mine = stale | {"concern": concerns[0], "colleague": "wang"}
    assert "Done for 1 matter" in post(lead, "decide", **mine)
    assert "Done for" not in post(lead, "decide", **mine)

    outcome = post(head, "decide", concern=concerns, **stale)

    assert "“任务T1” was left as it is: since you opened the page, 李雷 has answered" in outcome
    assert "Done for 1 matter" in outcome
    assert sorted(asks(world)[2:]) == [("chen", "T2"), ("wang", "T1")]


def test_a_matter_is_listed_under_whoever_holds_it_and_then_as_reported_done(world, lead, login):
    post(lead, "decide", concern=escalated(world, "T1"), meaning="hand_to", colleague="wang")
    wait(world, minutes=15)
    WorkItem.objects.get().statuses.create(person_id="wang", note="明天补测试")
    zhang, wang = login("zhang"), login("wang")

    assert "Owner: 王五 · handed over from 张三" in text_of(lead.get("/team/"))
    assert "My open work 0" in text_of(zhang.get("/me/"))
    assert "明天补测试" in text_of(wang.get("/me/")).partition("My open work 1")[2]
    assert "任务T1" not in ask(world, "zhang", "/todo")
    assert re.search("任务T1.*由张三转交\n.*明天补测试", ask(world, "wang", "/todo"))

    world.press("wang", "T1", "done")
    assert "Reported done 1" in text_of(lead.get("/team/"))
    assert "Reported done" in text_of(wang.get("/me/"))
    assert "任务T1 · 已报告完成" in ask(world, "wang", "/todo")

    world.item("T1", due="2026-04-30")
    assert "Reported done" not in text_of(lead.get("/team/"))
    assert "My open work 1" in text_of(zhang.get("/me/"))


def test_a_double_tap_makes_one_hold_and_lifts_it_once(world, lead):
    for _tap in range(2):
        post(lead, "holds", resume_on="2026-03-20")
    for _tap in range(2):
        assert "The hold is lifted" in post(lead, f"holds/{TeamHold.objects.get().pk}/lift")
        wait(world, minutes=5)
    assert TeamHold.objects.get().lifted_at == at("16 09:00")


def test_every_page_says_whose_hold_a_matter_is_under(world, lead, login, hr):
    post(login("head"), "holds", resume_on="2026-03-25", note="团建")
    post(lead, "holds", resume_on="2026-03-20")
    concern = asked(world)
    whose = f"{Person.objects.get(pk='head')} has put their team on hold until Wed 25 Mar"

    outcome = post(lead, f"holds/{TeamHold.objects.get(manager='lead').pk}/lift")

    assert ("another still applies" in outcome, "The hold is lifted" in outcome) == (True, False)
    pages = [lead.get(path) for path in ("/team/", "/people/zhang/", f"/outreach/{concern.pk}/")]
    for page in map(text_of, [*pages, hr.get("/outreach/"), login("zhang").get("/me/")]):
        assert (whose in page, "On hold" in page) == (True, True)
    assert "About to contact" not in text_of(pages[0])
    assert whose not in text_of(login("sun").get("/team/"))


def test_an_emergency_is_not_said_to_be_held(world, lead):
    post(lead, "holds", resume_on="2026-03-20")
    world.item("I1", title="支付故障", owner="zhang", kind="incident", priority="critical")
    assert [row.standing.holds for row in lead.get("/team/").context["others"]] == [[]]


def test_a_refused_hold_keeps_what_was_typed(lead):
    assert 'value="上线周"' in lead.post("/team/holds/", {"resume_on": "2026-03-01", "note": "上线周"}).text


def test_work_that_holds_up_another_teams_launch_says_so_but_the_launch_is_not_listed(world, lead):
    overdue(world)
    world.item("step", title="物料", owner="zhao", depends_on=["T1"])
    world.item("fair", title="展会", owner="zhao", due="2026-03-19", depends_on=["step"])

    page = text_of(lead.get("/team/"))
    assert ("It holds up “展会”" in page, "In danger 0" in page) == (True, True)


@pytest.mark.parametrize(("colleague", "ticked"), [("chen", [1]), ("", [0, 1])])
def test_a_refused_decision_keeps_its_ticks_and_its_colleague_once(world, login, colleague, ticked):
    concerns, head = escalated(world, "T1", "T2"), login("head")
    stale = {"seen": Answer.objects.get(concern=concerns[0]).pk, "meaning": "hand_to", "colleague": colleague}

    page = head.post("/team/decide/?matters=1", {"concern": concerns, **stale}, follow=True)

    html = page.content.decode()
    assert sorted(map(int, re.findall(r'value="(\d+)" checked', html))) == [concerns[n] for n in ticked]
    assert (f'value="{colleague}" selected' in html, page.redirect_chain) == (True, [("/team/?matters=1", 302)])
    assert " checked" not in head.get("/team/").content.decode()


@pytest.mark.parametrize("meaning", ["approve", "reject"])
def test_a_blockers_manager_sees_the_matter_only_once_asking_is_approved(world, lead, login, meaning):
    concern, sun = asked(world), login("sun")
    world.press("zhang", "T1", "blocked", by="zhao")

    def sees():
        on_lists = ["任务T1" in text for text in (text_of(sun.get("/team/")), ask(world, "sun", "/risks"))]
        return {*on_lists, sun.get(reverse("concern", args=[concern.pk])).status_code == 200}

    assert sees() == {False}
    post(lead, "decide", concern=concern.pk, meaning=meaning)
    assert sees() == {meaning == "approve"}


def test_work_with_a_status_is_not_said_to_have_no_recent_activity(world, lead):
    asked(world)
    assert "no recent activity" in text_of(lead.get("/team/"))
    WorkItem.objects.get().statuses.create(person_id="zhang", note="做了八成")
    assert "no recent activity" not in text_of(lead.get("/team/"))
