import pytest

from concerns.models import Concern
from outreach.models import TeamHold
from tests.console.helpers import asked, overdue, story, text_of, wait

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


def test_only_escalated_or_stalled_matters_are_listed(world, lead):
    escalated(world, "T1")
    asked(world, "T2", owner="wang")
    page = text_of(lead.get("/team/"))

    assert ("任务T1" in page, "任务T2" in page) == (True, False)
    assert "said it is not theirs" in page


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
        ({"concern": 10**30}, "closed"),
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
