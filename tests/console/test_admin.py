import re

import pytest
from django.contrib import admin as django_admin
from django.contrib.admin.utils import quote
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django_celery_beat.models import IntervalSchedule, PeriodicTask
from rest_framework.authtoken.models import Token

from console.models import ApiToken
from facts.models import Fact, InboxEntry, Source, WorkItem
from facts.models.awareness import MeetingNote, TierCount
from facts.models.gitlab import GitLabUser
from outreach.models import Message
from people.models import CalendarDay, Change, ChannelBinding, Department, ManagerNotes, Person, Policy
from qinghai.intake import receive_feishu_event
from sandbox.scenario import Colleague
from skills.models.machines import Machine
from skills.models.office import DataSource
from tests.console.api_clients import api_of, send
from tests.console.helpers import asked, overdue, submit, text_of
from tests.factories import DepartmentFactory, UserFactory
from tests.skills.chatting import allow
from tests.story import at
from tests.waiting import wait

MODELS = list(django_admin.site._registry)
POLICY = "/admin/people/policy/1/change/"


@pytest.fixture
def clerk(world, login):
    """李雷, given every permission there is, but not made a superuser."""
    return login("lead", may=Permission.objects.values("codename"), is_staff=True)


def address(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=map(quote, args))


def pages_of(client, model):
    listing = client.get(address(model, "changelist"), follow=True)
    return [listing, *(client.get(address(model, "change", row.pk), follow=True) for row in model.objects.all())]


def test_every_page_opens_from_the_sidebar_and_loads_nothing_from_elsewhere(world, model, admin, login):
    asked(world)
    allow(world, "lead")
    world.say("lead", "/schedule 每天 10 点 /todo")
    login("lead").post("/team/holds/", {"resume_on": "2026-03-20"})
    receive_feishu_event(world.feishu.message_event("ou_zhang", "你好"))
    CalendarDay.objects.create(day="2026-03-21")
    Source.objects.create(name="研发群", kind="chat", address="oc_dev")
    GitLabUser.objects.create(username="zhang")
    MeetingNote.objects.create(name="周会", held_at=at("16 10:00"), text="张三：周五前提交方案")
    TierCount.objects.create(day="2026-03-16")
    Token.objects.create(user=UserFactory())
    PeriodicTask.objects.create(name="scan", interval=IntervalSchedule.objects.create(every=30, period="minutes"))
    Machine.server()
    DataSource.objects.create(name="ERP", host="erp").reports.create(name="销售报表")
    sidebar = admin.get("/admin/").text.split('id="nav-sidebar-apps"')[1].split('id="main"')[0]

    assert all(f'href="{page}"' in sidebar for page in ("/outreach/", "/team/", "/health/"))
    for each in MODELS:
        assert address(each, "changelist") in sidebar
        pages = [
            admin.get(address(each, "changelist"), {"q": "x"}, follow=True),
            admin.get(address(each, "changelist"), follow=True),
            admin.get(address(each, "change", each.objects.first().pk)),
        ]
        assert {page.status_code for page in pages} == {200}, each
        assert admin.get(address(each, "add")).status_code in (200, 403)
        assert not any(re.search(r'(src|href)="(https?:)?//', page.text) for page in pages), each


def test_a_person_is_added_with_a_binding_and_notes(world, admin):
    inlines = {
        "channel_bindings-TOTAL_FORMS": 1,
        "channel_bindings-0-channel": "feishu",
        "channel_bindings-0-channel_id": "ou_new",
        "manager_notes-0-summary": "细心",
    }
    submit(admin, address(Person, "add"), display_name="钱七", report_to="lead", **inlines)
    person = ChannelBinding.objects.get(channel_id="ou_new").person

    assert (person.display_name, person.manager_notes.updated_by) == ("钱七", "root")


def test_notes_keep_their_author_when_something_else_is_edited(world, admin, clerk):
    submit(clerk, address(Person, "change", "zhang"), **{"manager_notes-0-summary": "细心"})
    submit(admin, address(Person, "change", "zhang"), title="工程师")

    assert Person.objects.get(pk="zhang").title == "工程师"
    assert ManagerNotes.objects.get().updated_by == User.objects.get(person="lead").username


def test_a_circle_in_the_org_chart_is_refused(world, admin):
    assert "would make a circle" in text_of(submit(admin, address(Person, "change", "head"), report_to="zhang"))


def test_a_manager_edits_the_profile_policy_and_notes_of_their_own_people_only(world, login):
    head = login("head")
    allowed = {"strengths": "沟通", "tone_hint": "直接", "manager_notes-0-summary": "细心"}
    forbidden = {"title": "总监", "report_to": "head", "org_level": "boss", "status": "left", "user": UserFactory().pk}
    binding = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 0, "0-channel": "telegram", "0-channel_id": "42"}
    leave = {"TOTAL_FORMS": 1, "0-starts_at_0": "2026-04-01", "0-ends_at_0": "2026-04-02"}
    forbidden |= {f"channel_bindings-{name}": value for name, value in binding.items()}
    forbidden |= {f"leaves-{name}": value for name, value in leave.items()}
    forbidden |= {"leaves-0-starts_at_1": "09:00", "leaves-0-ends_at_1": "09:00"}
    submit(head, address(Person, "change", "zhang"), **allowed, **forbidden)
    zhang = Person.objects.get(pk="zhang")

    assert (zhang.strengths, zhang.tone_hint, zhang.manager_notes.summary) == ("沟通", "直接", "细心")
    assert (zhang.title, zhang.report_to_id, zhang.org_level, zhang.status) == ("", "lead", "employee", "active")
    assert (zhang.user, zhang.channel_bindings.count(), zhang.leaves.count()) == (None, 1, 0)
    for other in ("head", "boss", "zhao"):
        head.post(address(Person, "change", other), allowed)
    assert list(Person.objects.filter(strengths="沟通")) == [zhang]


def test_a_manager_finds_nothing_outside_their_team_nor_what_is_written_of_them(world, login):
    Person.objects.filter(pk="lead").update(risks="容易拖延")
    lead, people = login("lead"), address(Person, "changelist")
    offered = lead.get("/admin/autocomplete/?app_label=people&model_name=person&field_name=report_to").json()
    listing = lead.get(people).text

    assert {each["id"] for each in offered["results"]} == {"lead", "zhang", "wang"}
    assert ("张三" in listing, "赵六" in listing, "市场部" in listing) == (True, False, False)
    assert not lead.get(people, {"q": "赵"}).context["cl"].result_count
    assert lead.get(people, {"status__exact": "active"}).context["cl"].result_count == 3
    assert lead.get(people, {"risks__contains": "拖延"}).status_code == 400
    assert "容易拖延" not in lead.get(address(Person, "change", "lead")).text
    assert lead.get(address(Person, "history", "lead")).status_code == 403


def test_hr_in_the_admin_only_reads_and_never_the_notes(world, login):
    world.people(Colleague(id="zhang", manager_notes={"summary": "需要多鼓励"}))
    hr = login(may=["view_concern", "change_person", "view_managernotes"], is_staff=True)
    page = text_of(hr.get(address(Person, "change", "zhang")))

    assert ("张三" in page, "需要多鼓励" in page) == (True, False)
    assert hr.post(address(Person, "change", "zhang"), {"strengths": "沟通"}).status_code == 403
    assert hr.get(address(Person, "history", "zhang")).status_code == 403


def test_edits_are_kept_with_their_author_wherever_they_were_made(world, login, admin):
    lead = login("lead")
    for summary in ("细心", "稳重"):
        submit(lead, address(Person, "change", "zhang"), **{"manager_notes-0-summary": summary})
    login("zhang").post("/me/delegate/", {"delegate": "wang"})
    api = api_of(username="sync", is_superuser=True)
    send(api.patch, "/api/v1/people/zhang/", {"org": {"title": "工程师"}})
    submit(admin, POLICY, mode="paused", live_departments=[Department.objects.get(name="市场部").pk])
    person, policy = (
        text_of(lead.get(address(Person, "history", "zhang"))),
        text_of(admin.get(POLICY[:-7] + "history/")),
    )

    assert "Changed 李雷 · 2026-03-16 09:00 Summary 细心 稳重" in person
    assert "张三 · 2026-03-16 09:00 Delegate 王五" in person
    assert "sync · 2026-03-16 09:00 Job title 工程师" in person
    assert ("ou_zhang" in person, "ou_zhang" in admin.get(address(Person, "history", "zhang")).text) == (False, True)
    assert "root · 2026-03-16 09:00 Mode Live Paused" in policy
    assert "root · 2026-03-16 09:00 Live departments 市场部" in policy


def test_a_long_history_takes_no_more_queries_than_a_short_one(admin):
    policy, counts = Policy.current(), []
    for _ in range(2):
        for _ in range(3):
            policy.live_departments.add(DepartmentFactory())
        admin.get(address(Policy, "history", 1))
        with CaptureQueriesContext(connection) as queries:
            admin.get(address(Policy, "history", 1))
        counts.append(len(queries))

    assert counts[0] == counts[1]


def test_some_pages_are_for_superusers_whatever_permissions_others_hold(clerk):
    for page in ("auth/user", "auth/group", "console/apitoken", "facts/inboxentry"):
        assert clerk.get(f"/admin/{page}/").status_code == 403


def test_nobody_but_a_superuser_reads_the_notes_on_themselves(world, clerk, admin):
    world.people(*(Colleague(id=name, manager_notes={"summary": "需要多鼓励"}) for name in ("lead", "zhang")))

    assert "需要多鼓励" in clerk.get(address(Person, "change", "zhang")).text
    assert "需要多鼓励" not in clerk.get(address(Person, "change", "lead")).text
    assert "需要多鼓励" in admin.get(address(Person, "change", "lead")).text


def test_words_and_sensitive_matters_are_for_superusers(world, clerk, admin):
    asked(world, title="普通任务")
    world.say("zhang", "我在出差")
    asked(world, "T2", title="发布计划", owner="wang")
    world.say("wang", "先谈涨薪")
    asked(world, "T3", title="裁员名单")
    records = [
        each for each in MODELS if each._meta.model_name in ("workitem", "fact", "concern", "decision", "message")
    ]

    def all_seen_by(client):
        return "".join(page.text for each in records for page in pages_of(client, each))

    by_clerk, by_admin = all_seen_by(clerk), all_seen_by(admin)
    assert "普通任务" in by_clerk
    for secret in ("我在出差", "发布计划", "先谈涨薪", "裁员名单"):
        assert (secret in by_clerk, secret in by_admin) == (False, True), secret


def test_the_policy_is_one_page_with_a_phrase_a_line(admin):
    assert admin.get("/admin/people/policy/").url == POLICY
    assert "辞退\n裁员" in admin.get(POLICY).text

    submit(admin, POLICY, sensitive_phrases="辞退\r\n\r\n 竞业协议 ", mode="paused")
    assert (Policy.current().sensitive_phrases, Policy.current().mode) == (["辞退", "竞业协议"], "paused")
    submit(admin, POLICY, sensitive_phrases="")
    assert Policy.current().sensitive_phrases == []


@pytest.mark.parametrize(("table", "left_out"), [(Policy, {"id"}), (Person, {"external_ids"})])
def test_no_setting_is_missing_from_its_form(world, admin, table, left_out):
    form = admin.get(address(table, "change", table.objects.first().pk)).context["adminform"].form
    editable = {field.name for field in (*table._meta.fields, *table._meta.many_to_many) if field.editable}

    assert editable - set(form.fields) == left_out


def test_watched_rows_are_deleted_one_at_a_time(world, admin):
    day = CalendarDay.objects.create(day="2026-03-21")
    world.settle()
    admin.post(address(CalendarDay, "changelist"), {"action": "delete_selected", "_selected_action": day.pk, "post": 1})
    assert CalendarDay.objects.exists()

    admin.post(address(CalendarDay, "delete", day.pk), {"post": "yes"})
    assert (CalendarDay.objects.exists(), Change.objects.exists()) == (False, True)


def test_a_work_item_is_added_and_changed_through_the_fact_log(world, admin):
    submit(admin, address(WorkItem, "add"), id="T_1", title="季度报告", owner="zhang", due_on="2026-03-12")
    wait(world, minutes=15)
    submit(admin, address(WorkItem, "change", "T_1"), state="done")

    assert [(line.to, line.about) for line in world.transcript()] == [("zhang", "T_1")]
    assert (Fact.objects.last().source, Fact.objects.last().content) == ("admin:root", {"state": "done"})
    assert admin.post(address(WorkItem, "delete", "T_1"), {"post": "yes"}).status_code == 403


def test_an_absurd_due_date_is_refused(world, admin):
    response = submit(admin, address(WorkItem, "add"), id="T1", title="季度报告", owner="zhang", due_on="0001-01-01")

    assert "Check the year." in text_of(response)
    assert not WorkItem.objects.exists()


def test_a_group_is_offered_only_permissions_that_count(admin):
    page = text_of(admin.get("/admin/auth/group/add/"))
    admin.post(
        "/admin/auth/group/add/", {"name": "PMO", "permissions": Permission.objects.get(codename="add_workitem").pk}
    )

    assert ("work item · may add" in page, "fact · may add" in page) == (True, False)
    assert Permission.objects.get(group__name="PMO").codename == "add_workitem"


def test_an_item_that_nobody_heard_of_has_its_reason(world, admin):
    overdue(world, priority="low")

    assert "priority is too low" in text_of(admin.get("/admin/concerns/decision/?q=T1"))


def test_stuck_messages_and_facts_are_repaired_from_their_lists(world, model, admin, clerk):
    asked(world)
    chosen = {"action": "send_plainly", "_selected_action": Message.objects.get().pk}
    clerk.post(address(Message, "changelist"), chosen)
    assert Message.objects.get().status == "composing"
    admin.post(address(Message, "changelist") + "?status__exact=composing", chosen)
    assert Message.objects.get().status == "ready"

    receive_feishu_event(world.feishu.message_event("ou_wang", "你好"))
    InboxEntry.objects.update(due_at=None)
    admin.post(address(InboxEntry, "changelist"), {"action": "try_again", "_selected_action": Fact.objects.last().pk})
    world.settle()
    assert not InboxEntry.objects.exists()


def test_a_login_is_added_and_a_token_revoked(admin):
    password = {"password1": "a long passphrase", "password2": "a long passphrase", "usable_password": "true"}
    admin.post("/admin/auth/user/add/", {"username": "jira", **password})
    user = User.objects.get(username="jira")
    token = Token.objects.create(user=user)

    assert not any(token.key in page.text for page in pages_of(admin, ApiToken))
    admin.post(f"/admin/console/apitoken/{user.pk}/delete/", {"post": "yes"})
    assert not Token.objects.exists()
