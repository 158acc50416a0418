"""Two people, or two presses: nothing is undone unseen, nothing typed is lost, and nothing is done twice."""

import re
from html import unescape

import pytest
from django.contrib import admin as django_admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from facts.items import put_item
from facts.models import Source, WorkItem
from people.admin.base import ModelAdmin
from people.models import Department, Leave, ManagerNotes, Person, Policy, WorkState
from skills.models.office import DataSource
from skills.store import listings
from tests.console.helpers import filled, submit, text_of
from tests.factories import DepartmentFactory, PersonFactory, UserFactory, WorkItemFactory
from tests.outreach.test_concurrency import together
from tests.skills.zips import SKILL, zipped
from tests.story import at

POLICY, ZHANG = "/admin/people/policy/1/change/", "/admin/people/person/zhang/change/"
NOT_SAVED = "nothing is saved yet"


@pytest.fixture(autouse=True)
def company(db):
    head = PersonFactory(person_id="head", display_name="吴敏")
    lead = PersonFactory(person_id="lead", display_name="李雷", report_to=head)
    PersonFactory(person_id="zhang", display_name="张三", report_to=lead)
    Policy.objects.create(pk=1, mode="live")


@pytest.fixture
def other(login):
    return login(username="ops", is_superuser=True, is_staff=True)


def seen_on(page, action):
    return unescape(re.search(f'action="{action}".*?name="_seen" value="(.*?)"', page.text, re.S)[1])


def zhang():
    return Person.objects.get(pk="zhang")


def leave(index, first, last):
    days = {"starts_at_0": first, "ends_at_0": last, "starts_at_1": "00:00", "ends_at_1": "00:00"}
    return {f"leaves-{index}-{name}": value for name, value in days.items()} | {"leaves-TOTAL_FORMS": index + 1}


def test_every_admin_page_is_guarded():
    assert [each for each in django_admin.site._registry.values() if not isinstance(each, ModelAdmin)] == []


def test_an_old_policy_form_does_not_undo_a_pause(admin, other):
    old = filled(admin.get(POLICY), daily_outreach_limit=3)
    other.post("/health/mode/", {"mode": "paused"})

    page = admin.post(POLICY, old)

    assert "ops changed “Mode” to “Paused: send nothing at all”." in text_of(page)
    assert NOT_SAVED in text_of(page)
    assert Policy.current().daily_outreach_limit == 5
    admin.post(POLICY, filled(page))
    assert (Policy.current().mode, Policy.current().daily_outreach_limit) == ("paused", 3)


def test_an_old_form_does_not_bring_a_leaver_back(admin):
    old = filled(admin.get(ZHANG), title="架构师")
    leaver = zhang()
    leaver.status = "left"
    leaver.save()

    page = admin.post(ZHANG, old)
    assert "Qinghai changed “Status” to “Has left”." in text_of(page)
    admin.post(ZHANG, filled(page))
    assert (zhang().status, zhang().title) == ("left", "架构师")


def test_two_first_notes_meet_and_neither_is_lost_unseen(login):
    lead, head = login("lead"), login("head")
    notes = {"manager_notes-0-summary": "细心", "manager_notes-0-collaboration_guidance": "先给背景"}
    old = filled(lead.get(ZHANG), **notes)
    submit(head, ZHANG, **{"manager_notes-0-summary": "可带新人", "manager_notes-0-long_term_observations": "稳定"})

    page = lead.post(ZHANG, old)

    assert "吴敏 changed “Summary” to “可带新人”. Saving would replace that." in text_of(page)
    assert ManagerNotes.objects.get().summary == "可带新人"
    assert lead.post(ZHANG, filled(page)).status_code == 302
    columns = ("summary", "long_term_observations", "collaboration_guidance")
    assert ManagerNotes.objects.values_list(*columns).get() == ("细心", "稳定", "先给背景")


@pytest.mark.slow
def test_rows_that_came_and_went_meanwhile_are_told_and_a_typed_one_is_kept(admin, other):
    Leave.objects.create(person_id="zhang", starts_at=at("02 00:00"), ends_at=at("03 00:00"))
    old = filled(admin.get(ZHANG), **leave(1, "2026-03-20", "2026-03-21"))
    submit(other, ZHANG, **leave(1, "2026-03-10", "2026-03-11"), **{"leaves-0-DELETE": "on"})

    page = admin.post(ZHANG, old)

    assert "ops added to “Leave”: 2026-03-10" in text_of(page)
    assert "ops removed a row of “Leave”." in text_of(page)
    admin.post(ZHANG, filled(page))
    assert [each.starts_at for each in Leave.objects.all()] == [at("10 00:00"), at("20 00:00")]


def test_the_author_is_known_for_rows_that_keep_no_versions(admin, other):
    item, source = WorkItemFactory(id="T1"), Source.objects.create(name="研发群", kind="chat", address="oc_dev")
    pages = "/admin/facts/workitem/T1/change/", f"/admin/facts/source/{source.pk}/change/"
    old = [filled(admin.get(page)) for page in pages]
    put_item(item.pk, {"state": "done"}, source="gitlab:shop")
    submit(other, pages[1], is_enabled=False)

    assert "gitlab:shop changed “State” to “Done”." in text_of(admin.post(pages[0], old[0]))
    assert "ops changed “Switched on” to “No”." in text_of(admin.post(pages[1], old[1]))
    assert (WorkItem.objects.get().state, Source.objects.get().is_enabled) == ("done", False)


def test_an_old_yes_deletes_nobody_who_has_changed_since(admin, other):
    url = "/admin/people/person/zhang/delete/"
    admin.get(url)
    submit(other, ZHANG, title="架构师", **leave(0, "2026-03-20", "2026-03-21"))

    page = text_of(admin.post(url, {"post": "yes"}))

    assert "to “架构师”. More would be deleted with “张三” now." in page
    assert ("ops changed" in page, Leave.objects.count()) == (True, 1)
    admin.post(url, {"post": "yes"})
    assert not Person.objects.filter(pk="zhang").exists()


def test_nor_does_it_delete_in_bulk(admin, other):
    source = DataSource.objects.create(name="ERP", host="erp", database="erp")
    url, chosen = "/admin/skills/datasource/", {"action": "delete_selected", "_selected_action": source.pk}
    admin.post(url, chosen)
    submit(other, f"{url}{source.pk}/change/", host="erp2")

    assert "to “erp2”. This changed while your page was open" in text_of(admin.post(url, chosen | {"post": "yes"}))
    assert DataSource.objects.exists()
    admin.post(url, chosen | {"post": "yes"})
    assert not DataSource.objects.exists()


@pytest.mark.slow
def test_a_second_press_adds_nothing(admin):
    add = "/admin/people/person/add/"
    for url, changes in ((add, {"display_name": "王五"}), (ZHANG, leave(0, "2026-03-20", "2026-03-21"))):
        form = filled(admin.get(url), **changes)
        admin.post(url, form)
        assert "That was saved already." in text_of(admin.post(url, form, follow=True))
    assert (Person.objects.filter(display_name="王五").count(), Leave.objects.count()) == (1, 1)

    submit(admin, add, display_name="王五")
    assert Person.objects.filter(display_name="王五").count() == 2


def test_the_same_change_by_two_people_is_no_clash(admin, other):
    old = filled(admin.get(ZHANG), **{"manager_notes-0-summary": "细心"})
    submit(other, ZHANG, **{"manager_notes-0-summary": "细心"})

    assert admin.post(ZHANG, old).status_code == 302


@pytest.mark.parametrize("seen", ["", "[]", '{"rows": {"": 1}, "at": 0}', '{"rows": {}, "at": 1e99}'])
def test_a_form_that_says_nothing_of_what_it_saw_is_saved(admin, seen):
    submit(admin, POLICY, daily_outreach_limit=3, _seen=seen)

    assert Policy.current().daily_outreach_limit == 3


def test_an_old_yes_does_not_end_a_pause_but_an_old_page_can_pause(admin, other):
    other.post("/health/mode/", {"mode": "draft"})
    old = {"_seen": seen_on(admin.get("/health/go_live/"), "/health/mode/"), "confirmed": "yes"}
    other.post("/health/mode/", {"mode": "paused"})

    assert "ops changed “Mode”" in text_of(admin.post("/health/mode/", old | {"mode": "live"}, follow=True))
    assert Policy.current().mode == "paused"
    other.post("/health/mode/", {"mode": "live", "confirmed": "yes"})
    admin.post("/health/mode/", old | {"mode": "paused"})
    assert Policy.current().mode == "paused"


def test_my_old_page_does_not_undo_my_managers_limit(login):
    me = login("zhang")
    old = {"_seen": seen_on(me.get("/me/"), "/me/contact/"), "work_hours_start": "10:00", "work_hours_end": "20:00"}
    submit(login("lead"), ZHANG, max_proactive_contacts_per_day=3)

    page = me.post("/me/contact/", old, follow=True)

    assert "李雷 changed “Most cards a day” to “3”." in text_of(page)
    assert zhang().work_hours_start is None
    kept = {field.name: field.value() for field in page.context["sheets"]["contact"].form}
    me.post("/me/contact/", kept | {"_seen": seen_on(page, "/me/contact/")})
    assert (str(zhang().work_hours_start), zhang().max_proactive_contacts_per_day) == ("10:00:00", 3)


def test_my_old_page_does_not_wipe_a_newer_blocker(login):
    me = login("zhang")
    old = {"_seen": seen_on(me.get("/me/"), "/me/work_state/"), "current_focus": "网关"}
    WorkState.objects.create(person_id="zhang", blockers=["等评审"])

    page = text_of(me.post("/me/work_state/", old, follow=True))

    assert ("to “等评审”" in page, "网关" in page, WorkState.objects.get().blockers) == (True, True, ["等评审"])


def test_the_store_notices_another_admins_choice(admin, other):
    version, sales = listings.upload(UserFactory(), "skill.zip", zipped(SKILL)), DepartmentFactory(name="销售部")
    use, offer = f"/store/versions/{version.pk}/use/", f"/store/listings/{version.listing_id}/offer/"
    approval = {"digest": version.digest, "_seen": seen_on(admin.get(f"/store/versions/{version.pk}/"), use)}
    other.post(f"/store/versions/{version.pk}/turn_down/")

    assert "ops changed “Status” to “Turned down”." in text_of(admin.post(use, approval, follow=True))
    page = admin.post(use, {"digest": version.digest}, follow=True)
    other.post(offer, {"departments": [sales.pk]})
    assert "to “销售部”" in text_of(admin.post(offer, {"_seen": seen_on(page, offer)}, follow=True))
    assert list(version.listing.departments.all()) == [sales]


def test_a_roster_is_imported_only_as_it_was_previewed(admin):
    url, file = "/admin/people/person/import/", SimpleUploadedFile("a.csv", "姓名,部门,状态\n张三,研发部,在职".encode())
    preview = admin.post(url, {"file": file}).context
    Person.objects.filter(pk="zhang").update(status="left")

    again = admin.post(url, {"confirm": preview["digest"], "plan": preview["plan"].digest})

    assert "have changed since that preview" in text_of(again)
    assert (zhang().status, Department.objects.count()) == ("left", 0)
    admin.post(url, {"confirm": again.context["digest"], "plan": again.context["plan"].digest})
    assert zhang().status == "active"


def test_a_merge_is_of_the_records_as_compared_and_happens_once(admin, other):
    url = f"/admin/people/person/{PersonFactory(person_id='twin').pk}/merge/"
    old = {"into": "zhang", "versions": admin.get(url, {"into": "zhang"}).context["versions"]}
    submit(other, ZHANG, title="架构师")

    again = admin.post(url, old)

    assert "Compare them again" in text_of(again)
    presses = [admin.post(url, old | {"versions": again.context["versions"]}) for _ in range(2)]
    assert [each.url for each in presses] == [ZHANG, ZHANG]


def test_a_password_that_cannot_be_kept_is_asked_for_again(admin, other):
    url = f"/admin/skills/datasource/{DataSource.objects.create(name='ERP', host='erp', database='erp').pk}/change/"
    old = filled(admin.get(url), new_password="s3cret")
    submit(other, url, name="新 ERP")

    page = admin.post(url, old)

    assert ("Type the password again." in text_of(page), "s3cret" in page.text) == (True, False)


@pytest.mark.django_db(transaction=True)
def test_two_presses_at_the_same_moment_add_one_person(admin):
    url, twin = "/admin/people/person/add/", Client()
    form, twin.cookies = filled(admin.get(url), display_name="王五"), admin.cookies

    together(lambda: admin.post(url, form), lambda: twin.post(url, form))

    assert Person.objects.filter(display_name="王五").count() == 1
