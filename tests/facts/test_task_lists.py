from datetime import date

import pytest
from django.contrib.admin.utils import quote
from django.urls import reverse
from django.utils import timezone

from concerns.models import Concern
from connectors.feishu.usage import calls_this_month
from facts.models import Fact, Source, WorkItem
from facts.sources.polling import poll
from people.models import Person
from tests.story import TITLE, at, buttons, cards, concern, overdue, sent

LIST, OTHER = "支付", "平台"


@pytest.fixture(autouse=True)
def in_english_and_unpaced(settings, monkeypatch):
    settings.LANGUAGE_CODE = "en"
    monkeypatch.setattr("connectors.feishu.tasks.SECONDS_BETWEEN_DETAILS", 0)


@pytest.fixture
def tasks(world):
    return world.feishu.tasks


@pytest.fixture
def source(tasks):
    return watch(tasks, LIST)


def watch(tasks, name):
    return Source.objects.create(name=name, kind="task_list", address=tasks.add_list(name), poll_minutes=120)


def polled(*sources):
    for source in sources:
        source.refresh_from_db()
        poll(source)
        source.refresh_from_db()


def late(tasks, *assignees, title=TITLE):
    """Due on Monday at 10:00, so that its owner is asked at 12:10."""
    return tasks.add_task(LIST, title, *(assignees or ["ou_zhang"]), due=at("16 10:00"))


def item(task):
    return WorkItem.objects.get(pk=f"task:{task.guid}")


def calls(tasks, path):
    return sum(path in request.path for request in tasks.requests)


def test_a_late_task_goes_from_the_list_to_a_card_and_closes_when_it_is_ticked_off(world, tasks, source):
    for number in range(4):
        tasks.add_task(LIST, f"下周的事 {number}", "ou_wang", due=date(2026, 3, 27))
    task = late(tasks)
    tasks.longest_page, tasks.calls_to_throttle = 2, 1
    world.settle()
    source.refresh_from_db()
    assert (source.last_success_at, source.last_error_at) == (None, at("16 09:00"))
    assert "request rate" in source.last_error

    world.run_until(at("16 11:30"))
    world.feishu.expire_tokens()
    world.run_until(at("16 13:30"))
    source.refresh_from_db()
    [card] = cards(world, "zhang")
    assert (source.last_success_at, source.items.count()) == (at("16 12:00"), 5)
    assert sent(world, item(task).pk) == ["16 12:10 ask zhang"]
    assert TITLE in card.text
    assert f"https://applink.feishu.cn/client/todo/detail?guid={task.guid}" in str(card.content)
    assert Fact.objects.filter(fact_type="item").count() == 5

    task.complete()
    world.run_until(at("16 15:30"))
    assert (concern(item(task)).reason, "done" in buttons(world, card)) == ("item_done", False)


def test_an_all_day_task_is_not_late_on_the_morning_of_its_day(world, tasks, source):
    task = tasks.add_task(LIST, TITLE, "ou_zhang", due=date(2026, 3, 16))
    world.run_until(at("16 15:00"))

    assert (item(task).due_on, item(task).due_at) == (date(2026, 3, 16), None)
    assert (Concern.objects.count(), calls(tasks, "comments")) == (0, 0)

    task.due = at("18 15:00")
    polled(source)
    assert (item(task).due_on, item(task).due_at) == (None, at("18 15:00"))


def test_the_owner_is_the_first_assignee_we_know_and_keeps_the_task(tasks, source):
    Person.objects.filter(pk="chen").update(status=Person.Status.LEFT)
    task = late(tasks, "ou_stranger", "ou_chen", "ou_wang", "ou_zhang")
    task.followers = ["ou_boss"]
    nobodys = late(tasks, "ou_stranger", title="外包的事")
    polled(source)
    assert (item(task).owner_id, item(nobodys).owner) == ("wang", None)

    task.assignees.reverse()
    polled(source)
    assert (item(task).owner_id, item(task).revision) == ("wang", 1)


def test_whoever_has_finished_their_part_is_left_alone_by_night_as_by_day(world, tasks, source):
    task = late(tasks, "ou_zhang", "ou_wang", "ou_stranger")
    task.finished = ["ou_zhang"]
    world.run_until(at("16 12:30"))
    assert sent(world, item(task).pk) == ["16 12:10 ask wang"]

    task.finished.append("ou_wang")
    world.run_until(at("16 23:30"))
    assert (item(task).owner, item(task).revision, concern(item(task)).is_open) == (None, 2, False)
    assert sent(world, item(task).pk, since="16 13:00") == []


def test_a_task_in_two_lists_is_one_item_until_it_has_left_both(tasks, source):
    other, task = watch(tasks, OTHER), late(tasks)
    task.lists.append(OTHER)
    polled(source, other, source, other)
    assert (item(task).origin, calls(tasks, "comments")) == (source, 1)

    task.lists.remove(LIST)
    polled(source, other, source)
    assert (item(task).origin, item(task).state, item(task).revision) == (other, "open", 1)

    task.lists.clear()
    polled(other)
    assert item(task).state == "cancelled"


def test_the_second_list_takes_over_from_one_that_fails(tasks, source):
    other, task = watch(tasks, OTHER), late(tasks)
    task.lists.append(OTHER)
    polled(source, other)
    tasks.unshared.add(LIST)
    polled(source, other)
    tasks.unshared.clear()
    polled(source)

    assert (item(task).origin, item(task).revision) == (other, 1)


def test_a_task_missing_from_the_listing_is_looked_up_before_anything_is_concluded(world, tasks, source):
    done, deleted, moved, skipped = (late(tasks, title=title) for title in "甲乙丙丁")
    late(tasks, title="早就完成了").complete()
    polled(source)
    done.complete()
    tasks.delete(deleted)
    moved.lists = ["没人看的清单"]
    tasks.to_skip.add(skipped.guid)
    polled(source)
    states = dict(WorkItem.objects.values_list("title", "state"))
    assert states == {"甲": "done", "乙": "cancelled", "丙": "cancelled", "丁": "open"}

    done.completed_at = None
    world.run_until(at("16 11:00"))
    assert item(done).state == "open"


@pytest.mark.slow
def test_a_task_near_its_date_is_read_for_its_description_and_dependencies_every_few_days(world, tasks, source):
    first = tasks.add_task(LIST, "远期的事", "ou_wang", due=date(2026, 6, 1))
    task = tasks.add_task(LIST, TITLE, "ou_zhang", due=date(2026, 3, 24))
    task.description, task.after = "给财务", [first.guid]
    world.run_until(at("18 18:00"))
    assert (item(task).project, item(task).note, item(task).depends_on) == (LIST, "给财务", [item(first).pk])
    assert calls(tasks, "/v2/tasks/") == 1

    task.after = []
    world.run_until(at("19 09:00"))
    assert (item(task).depends_on, item(task).revision, calls(tasks, "/v2/tasks/")) == ([], 1, 2)


def test_a_subtask_is_an_item_that_its_parent_depends_on(world, tasks, source):
    parent = tasks.add_task(LIST, "上线", "ou_wang")
    part = tasks.add_subtask(parent, TITLE, "ou_zhang", due=at("16 15:30"))
    world.run_until(at("16 13:30"))
    assert (item(parent).depends_on, item(part).state, calls(tasks, "subtasks")) == ([item(part).pk], "open", 1)

    part.complete()
    world.run_until(at("16 18:30"))
    assert (item(parent).depends_on, item(part).state, world.feishu.messages) == ([], "done", [])


def test_an_admin_can_edit_only_what_the_list_does_not_own(tasks, source, admin_client):
    task = late(tasks)
    polled(source)
    page = reverse("admin:facts_workitem_change", args=[quote(item(task).pk)])
    shown = admin_client.get(page)
    assert set(shown.context["adminform"].form.fields) == {"kind", "priority", "stage", "confidence"}
    assert f"kept in “{LIST}”" in shown.text

    admin_client.post(page, {"title": "改不了", "kind": "task", "priority": "high", "confidence": 1})
    polled(source)
    assert (item(task).title, item(task).priority) == (TITLE, "high")


def test_a_comment_is_activity_once_and_its_words_are_not_kept(world, tasks, source):
    task, botted = late(tasks), late(tasks, "ou_wang", title="机器人催过的事")
    task.comment("ou_zhang", "供应商下午回话", at("16 08:30"))
    botted.comment("cli_reminder", "该交了")
    world.run_until(at("16 13:30"))

    [activity] = Fact.objects.filter(fact_type="activity")
    assert (activity.person_id, item(task).last_activity_at) == ("zhang", at("16 08:30"))
    assert "供应商" not in str(list(Fact.objects.values()))
    assert [each.item for each in Concern.objects.all()] == [item(botted)]


@pytest.mark.slow
def test_comments_cost_one_call_a_working_day_and_one_a_week_for_a_dormant_task(world, tasks, source):
    task = tasks.add_task(LIST, TITLE, "ou_zhang", due=date(2026, 3, 2))
    tasks.add_task(LIST, "没有期限", "ou_zhang")
    world.policy(notice_overdue=False)
    world.run_until(at("17 06:00"))
    assert calls(tasks, "comments") == 1
    world.run_until(at("18 06:00"))
    assert calls(tasks, "comments") == 2

    WorkItem.objects.filter(pk=item(task).pk).update(waiting_since=at("02 09:00"))
    tasks.requests.clear()
    world.run_until(at("25 06:00"))
    assert calls(tasks, "comments") == 1


def test_a_comment_since_the_days_look_is_still_found_before_anyone_is_asked(world, tasks, source):
    commented, silent = late(tasks), late(tasks, "ou_wang", title="没人管的事")
    world.run_until(at("16 11:50"))
    commented.comment("ou_zhang", "下午交")
    polled(source)
    assert item(commented).last_activity_at is None
    world.run_until(at("16 13:00"))
    assert (sent(world, item(commented).pk), sent(world, item(silent).pk)) == ([], ["16 12:10 ask wang"])


@pytest.mark.parametrize(
    "garbled",
    [{"guid": None}, {"guid": "../x"}, {"due": {"timestamp": "9" * 30}}, {"due": "soon", "members": 3, "summary": ""}],
)
def test_a_malformed_task_blocks_no_other(tasks, source, garbled):
    late(tasks, title="坏的").garbled = garbled
    task = late(tasks)
    polled(source)

    assert source.is_fresh
    assert list(WorkItem.objects.exclude(due_at=None)) == [item(task)]


@pytest.mark.parametrize("scope", ["task:tasklist:read", "task:task:read", "task:comment:read"])
def test_a_missing_scope_is_named(tasks, source, scope):
    late(tasks, "ou_zhang", "ou_wang")
    tasks.scopes.remove(scope)
    polled(source)

    assert f"lacks {scope}." in source.last_error


@pytest.mark.slow
def test_a_list_that_cannot_be_read_makes_nobody_look_late(world, tasks, source):
    asked, due_later = late(tasks), tasks.add_task(LIST, "下午的事", "ou_wang", due=at("16 13:00"))
    world.run_until(at("16 12:30"))
    tasks.unshared.add(LIST)
    world.run_until(at("16 17:00"))
    source.refresh_from_db()
    assert "Add the app to the list's members" in source.last_error
    assert (source.last_success_at, item(asked).state) == (at("16 12:00"), "open")
    assert ([each.item for each in Concern.objects.all()], len(world.feishu.messages)) == ([item(asked)], 1)

    tasks.unshared.clear()
    world.run_until(at("16 18:30"))
    assert sent(world, item(asked).pk, since="16 13:00") == ["16 18:05 remind zhang"]
    assert sent(world, item(due_later).pk) == ["16 18:15 ask wang"]


def test_a_source_whose_polls_have_stopped_makes_nobody_look_late(world, tasks, source):
    tasks.add_task(LIST, TITLE, "ou_zhang", due=at("16 14:00"))
    world.settle()
    Source.objects.update(due_at=None)
    world.run_until(at("16 17:00"))
    assert Concern.objects.count() == 0

    Source.objects.update(due_at=timezone.now())
    world.settle()
    assert Concern.objects.count() == 1


def test_a_spent_budget_stops_polls_but_not_messages(world, tasks, source, settings):
    settings.FEISHU_MONTHLY_POLLS = 1
    overdue(world)
    world.run_until(at("16 13:00"))
    source.refresh_from_db()

    assert (len(tasks.requests), calls_this_month(is_polling=True)) == (1, 1)
    assert "FEISHU_MONTHLY_POLLS" in source.last_error
    assert sent(world) == ["16 12:10 ask zhang"]
