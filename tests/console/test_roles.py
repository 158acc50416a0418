import pytest
from django.contrib.auth.models import Group

from concerns.models import Concern
from facts.items import put_item
from people.models import Person
from sandbox.scenario import Colleague
from tests.console.api_clients import client_of
from tests.console.helpers import asked, overdue, story, text_of
from tests.factories import PASSWORD, UserFactory
from tests.skills.chatting import ask
from tests.story import at
from tests.waiting import wait


def test_each_role_has_its_home(world, login):
    homes = [
        ({"is_superuser": True}, "/outreach/"),
        ({"may": ["view_concern"], "person": "wang"}, "/outreach/"),
        ({"person": "lead"}, "/team/"),
        ({"person": "zhang"}, "/me/"),
        ({"is_staff": True}, "/admin/"),
        ({}, None),
    ]

    assert [login(**user).get("/").get("Location") for user, _ in homes] == [home for _, home in homes]


def test_a_manager_who_has_left_has_no_team(world, login):
    lead = login("lead")
    world.people(Colleague(id="lead", status="left"))

    assert {lead.get(page, follow=True).status_code for page in ("/team/", "/admin/")} == {403}
    assert "console/me_unlinked.html" in [each.name for each in lead.get("/me/").templates]


@pytest.mark.parametrize(("button", "until"), [("later", at("18 12:00")), ("not_a_promise", None)])
@pytest.mark.slow
def test_a_manager_learns_of_an_overheard_promise_only_once_its_maker_stands_by_it(world, login, button, until):
    fields = {"kind": "commitment", "title": "随口一说", "due_at": at("12 18:00"), "is_confirmed": False}
    put_item("promise:1", fields | {"owner": Person.objects.get(pk="zhang"), "said_in": "研发群"}, source="test")
    wait(world, minutes=15)
    concern, lead = Concern.objects.get(), login("lead")
    api = client_of(Person.objects.get(pk="lead").user)

    def where_it_shows():
        pages = [lead.get(page) for page in ("/team/", "/people/zhang/", f"/outreach/{concern.pk}/")]
        pages += [api.get(f"/api/v1/{rows}/") for rows in ("concerns", "facts", "outreach")]
        return ["随口一说" in ask(world, "lead", "/stuck"), *("promise:1" in page.text for page in pages)]

    assert not any(where_it_shows())
    assert "随口一说" in story(login("zhang"), concern)
    world.press("zhang", "promise:1", button, until=until)
    assert set(where_it_shows()) == {button == "later"}


def test_a_member_of_the_hr_group_logs_in_and_out(client, db):
    group = Group.objects.get(name="HR")
    UserFactory(username="hr").groups.add(group)

    assert [each.codename for each in group.permissions.all()] == ["view_concern"]
    assert "correct username and password" in text_of(client.post("/login/", {"username": "hr", "password": "no"}))
    assert "Outreach history" in text_of(client.post("/login/", {"username": "hr", "password": PASSWORD}, follow=True))
    client.post("/logout/")
    assert client.get("/outreach/").status_code == 302


def test_a_sensitive_reply_is_for_the_admin_and_its_notice_for_the_boss(world, login, hr, admin):
    concern = asked(world)
    other = overdue(world, "T2", owner="wang")
    world.say("zhang", "不涨薪我就不做了")
    wait(world, minutes=15)
    boss = login("boss")

    assert hr.get(f"/outreach/{concern.pk}/").status_code == 404
    assert "任务T1" not in text_of(hr.get("/outreach/?q=T1"))
    assert "不涨薪" in story(admin, concern)
    assert "Sensitive notice for 周建国" in story(boss, concern)
    assert "不涨薪" not in story(boss, concern)
    assert hr.get(f"/outreach/{other.pk}/").status_code == 200


@pytest.mark.parametrize("due", ["2026-03-12", "2025-06-01"])
def test_a_sensitive_title_is_kept_from_hr_and_managers(world, login, hr, admin, due):
    overdue(world, title="裁员名单", due=due)
    overdue(world, "T2", title="协调薪酬系统上线", due=due)

    assert "裁员名单" not in text_of(hr.get("/outreach/")) + text_of(login("lead").get("/team/"))
    assert "协调薪酬系统上线" in text_of(hr.get("/outreach/"))
    assert "裁员名单" in text_of(admin.get("/outreach/"))


def test_words_that_end_one_matter_as_sensitive_are_not_shown_on_another(world, model, hr, admin):
    model.script = lambda request: {"text": "这件事现在进展如何？"}
    finished = overdue(world, "T1")
    asked(world, "T2")
    reading = {"answers": [{"question": 0, "meaning": "done"}], "sensitive_kind": "pay", "sensitive": [1]}
    model.script = lambda request: reading
    world.say("zhang", "任务T1做完了，任务T2得先谈谈奖金")

    assert "They typed a reply" in story(hr, finished)
    assert "奖金" not in story(hr, finished)
    assert "奖金" in story(admin, finished)


def test_banners_say_when_nothing_is_sent_and_when_there_is_no_model(world, hr, settings):
    assert "plain statements of the facts" in text_of(hr.get("/outreach/"))
    world.policy(mode="draft")
    assert "Draft mode" in text_of(hr.get("/outreach/"))
    world.policy(mode="paused")
    assert "Paused" in text_of(hr.get("/outreach/"))

    world.policy(mode="live")
    settings.QINGHAI_MODEL = "some-model"
    assert "banner" not in hr.get("/outreach/").text
