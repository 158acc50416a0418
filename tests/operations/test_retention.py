"""Old text and leavers' data go, and everything else carries on."""

import io
import json
from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.utils import timezone
from django_celery_beat.models import PeriodicTask

from facts.models import Fact, InboxEntry, WorkItem
from facts.sources.events import keep_malformed, store_event
from outreach import chat
from outreach.models import Attachment, Message
from people.models import Person
from qinghai.celery import app
from qinghai.intake import receive_feishu_event
from sandbox.scenario import Colleague
from skills.models import Request, Run
from skills.models.schedules import Schedule
from tests.factories import UserFactory
from tests.skills.chatting import allow, ask
from tests.story import asked, at, cards, change, concern, escalated, overdue


def tables_with(words):
    found = [each for each in apps.get_models() if words in str(list(each._base_manager.values_list()))]
    return {each._meta.label for each in found}


def use_a_skill(person, words):
    fact = Fact.objects.filter(person=person, fact_type="message").last()
    texts = {"text": words, "answer": words, "transcript": [words], "command": {"x": words}}
    request = Request.objects.create(person_id=person, fact=fact, status="ended", **texts)
    results = {"args": {"x": words}, "result": words, "data": {"x": words}, "details": words, "file_names": [words]}
    Run.objects.create(request=request, person_id=person, skill="read_file", status="done", **results)
    Message.objects.filter(pk=chat.send_file(fact, words, words.encode()).pk).update(status="failed", due_at=None)


def open_pages(client, person):
    client.force_login(UserFactory(is_superuser=True, is_staff=True))
    rows = {"outreach/message": Message, "facts/fact": Fact, "skills/run": Run}
    pages = [f"/admin/{table}/{model.objects.first().pk}/change/" for table, model in rows.items()]
    pages += ["/outreach/", "/outreach/export/", f"/outreach/{concern().pk}/", "/health/", "/team/", "/people/"]
    pages += [f"/people/{person}/", f"/admin/people/person/{person}/history/"]
    assert {page: client.get(page).status_code for page in pages} == dict.fromkeys(pages, 200)


def test_old_text_goes_but_open_matters_and_the_memory_of_events_stay(world, settings, client, time_machine):
    asked(world)
    old = world.feishu.message_event("ou_zhang", "old-words")
    receive_feishu_event(old)
    world.settle()
    world.press("zhang", "T1", "done")
    use_a_skill("zhang", "old-words")
    event = store_event("gitlab", {"object_kind": "old-event"}, "delivery-1")
    InboxEntry.objects.all().delete()
    keep_malformed("gitlab", {"body": "old-event"}, ValueError("old-event"))
    overdue(world, "T2", owner="wang")
    world.run_until(at("16 14:00"))
    world.say("wang", "open-words")
    wording, sent = (
        Message.objects.get(recipient="zhang", lane="ordinary").sections.get().wording,
        len(world.transcript()),
    )
    app.loader.import_default_modules()
    daily = app.tasks[settings.CELERY_BEAT_SCHEDULE["retention"]["task"]]

    time_machine.move_to((timezone.now() + timedelta(days=31)).timestamp())
    daily()
    assert not tables_with("old-event")
    assert tables_with("old-words")

    time_machine.shift(timedelta(days=365))
    settings.QINGHAI_KEEP_TEXT_DAYS = 0
    daily()
    assert tables_with("old-words")
    settings.QINGHAI_KEEP_TEXT_DAYS = 365
    daily()
    assert not tables_with("old-words")
    assert not Attachment.objects.exists()
    assert wording not in str([*Message.objects.filter(recipient="zhang").values(), *concern().item.facts.values()])
    assert tables_with("open-words") == {"facts.Fact"}
    assert Message.objects.get(recipient="wang", lane="ordinary").as_card
    call_command("prune", stdout=(printed := io.StringIO()))
    assert "Nothing" in printed.getvalue()

    receive_feishu_event(old)
    assert store_event("gitlab", {"object_kind": "old-event"}, "delivery-1") == event
    assert not InboxEntry.objects.exists()
    assert len(world.transcript()) == sent
    open_pages(client, "zhang")
    world.item("T2", state="done")
    assert not concern("T2").is_open


def test_a_leaver_is_erased_from_every_table(world, client, monkeypatch):
    change(world, "zhang", title="private-title", manager_notes={"summary": "private-note"})
    user = UserFactory(username="private-login")
    Person.objects.filter(pk="zhang").update(user=user)
    overdue(world, "T2", owner="wang", title="另一件事")
    escalated(world)
    world.say("zhang", "private-words")
    use_a_skill("zhang", "private-words")
    with pytest.raises(CommandError, match="marked as having left"):
        call_command("erase_person", "张三", "--yes")
    change(world, "zhang", status="left")
    with pytest.raises(CommandError, match="open work"):
        call_command("erase_person", "张三", "--yes")
    world.item("T1", state="cancelled")
    world.item("P1", title="private-promise", kind="commitment", owner="zhang", state="done")
    WorkItem.objects.filter(pk="P1").update(said_in="研发群")
    monkeypatch.setattr("sys.stdin", io.StringIO("no\n"))
    with pytest.raises(CommandError, match="Nothing was erased"):
        call_command("erase_person", "张三")

    page = "/admin/people/person/zhang/erase/"
    client.force_login(UserFactory(is_superuser=True, is_staff=True))
    assert "无法撤销" in client.get(page).text
    assert len(tables_with("张三")) > 3
    assert "此人的数据已清除" in client.post(page, follow=True).text

    assert (tables_with("张三"), tables_with("private-")) == (set(), set())
    assert not {each for each in tables_with("ou_zhang") if each.startswith(("people", "facts"))}
    assert not User.objects.get(pk=user.pk).is_active
    assert "王五" in Message.objects.get(recipient="lead", lane="ordinary").text
    open_pages(client, "zhang")
    call_command("erase_person", "zhang", "--yes")
    before = len(cards(world, "zhang"))
    world.press("lead", "T2", "dismiss")
    assert not concern("T2").is_open
    assert len(cards(world, "zhang")) == before


def ask_for_things(world):
    """A relay, a file, and two schedules of which the first has run."""
    allow(world, "zhang")
    ask(world, "zhang", "/send 王五 own-words")
    receive_feishu_event(world.feishu.file_event("ou_zhang", "own-words.txt", b"x"))
    for when in ("半小时后", "每月 1 号 9 点"):
        ask(world, "zhang", f"/schedule {when} /who own-words")
    world.run_until(at("16 10:00"))
    assert tables_with("own-words") == {
        "facts.Fact",
        "outreach.Message",
        "skills.Request",
        "skills.Run",
        "skills.Schedule",
    }


def test_old_requests_go_and_a_schedule_in_force_stays(world, time_machine):
    ask_for_things(world)
    time_machine.move_to((timezone.now() + timedelta(days=366)).timestamp())

    call_command("prune", stdout=io.StringIO())

    assert tables_with("own-words") == {"skills.Schedule"}
    assert [bool(each.due_at) for each in Schedule.objects.filter(text__contains="own-words")] == [True]


def test_a_leavers_requests_and_schedules_are_erased(world, client):
    ask_for_things(world)
    ask(world, "zhang", "/schedule 每天 9 点 /todo")
    client.force_login(UserFactory(is_superuser=True, is_staff=True))
    client.post("/admin/skills/schedule/", {"action": "stop", "_selected_action": Schedule.objects.last().pk})
    assert "admin.LogEntry" in tables_with("张三")
    change(world, "zhang", status="left")

    call_command("erase_person", "zhang", "--yes", stdout=io.StringIO())

    assert (tables_with("own-words"), tables_with("张三"), PeriodicTask.objects.count()) == (set(), set(), 0)


def test_a_name_is_not_cut_out_of_a_longer_one_or_a_namesakes(world):
    names = {"feng": "张三丰", "twin": "张三", "li": "Li"}
    world.people(*(Colleague(id=pk, name=name) for pk, name in names.items()))
    root = UserFactory()
    LogEntry.objects.log_actions(root.pk, Person.objects.filter(pk__in=["feng", "twin"]).order_by("pk"), CHANGE)
    for label in ("#1 张三", "#2 张三丰", "#3 Li", "#4 Lisa"):
        message = json.dumps([{"added": {"name": "stop", "object": label}}])
        LogEntry.objects.create(user=root, object_repr=label, action_flag=CHANGE, change_message=message)

    for leaver in ("zhang", "li"):
        change(world, leaver, status="left")
        call_command("erase_person", leaver, "--yes", stdout=io.StringIO())

    entries, labels = list(LogEntry.objects.order_by("pk")), ["#1 […]", "#2 张三丰", "#3 […]", "#4 Lisa"]
    assert [each.object_repr for each in entries] == ["张三丰", "张三", *labels]
    assert [json.loads(each.change_message)[0]["added"]["object"] for each in entries[2:]] == labels


def test_a_leavers_account_goes_from_colleagues_mentions(world):
    world.say("wang", "问 @张三 和 @李雷")
    mentions = {"张三": "ou_zhang", "李雷": "ou_lead"}
    fact = Fact.objects.get(fact_type="message")
    Fact.objects.filter(pk=fact.pk).update(content=fact.content | {"mentions": mentions})
    request = Request.objects.create(person_id="wang", fact=fact, status="ended", mentions=mentions)
    change(world, "zhang", status="left")

    call_command("erase_person", "zhang", "--yes", stdout=io.StringIO())

    assert Fact.objects.get(pk=fact.pk).content == fact.content | {"mentions": {"李雷": "ou_lead"}}
    assert Request.objects.get(pk=request.pk).mentions == {"李雷": "ou_lead"}


def test_a_leavers_account_goes_from_the_press_of_a_colleague_who_named_them(world):
    overdue(world, owner="wang")
    world.run_until(at("16 13:00"))
    world.press("wang", "T1", "blocked", by="zhang")
    world.item("T1", state="done")
    change(world, "zhang", status="left")
    assert Fact.objects.filter(fact_type="press", content__icontains="ou_zhang").exists()

    call_command("erase_person", "zhang", "--yes", stdout=io.StringIO())

    assert tables_with("ou_zhang") == set()
