"""Writing people's word back to each kind of tracker."""

from datetime import date, timedelta

import pytest
from django.utils import timezone

from facts.models import Fact, Source, TrackerColumns, WorkItem, Write
from facts.sources.polling import poll
from facts.trackers import gitlab as webhooks
from facts.trackers.writing import cancel_write, write_back
from people.models import Person
from sandbox.gitlab import GitLabStandIn, delivery
from tests.story import at

DUE, LATER = date(2026, 4, 20), date(2026, 4, 27)
DONE = "On the word of 张三, 2026-03-16 09:00: It is done."


class TaskList:
    def __init__(self, world, gitlab):
        self.service = world.feishu.tasks
        self.task = self.service.add_task("支付", "对账", "ou_zhang", due=DUE)
        self.source = watch("task_list", self.service.add_list("支付"))

    def shows(self):
        due = self.task.due
        return bool(self.task.completed_at), getattr(due, "date", lambda: due)()

    def lines(self):
        return [each["content"] for each in self.task.comments]

    def move(self, due):
        self.task.due = due

    def delete(self):
        self.service.delete(self.task)

    def forbid(self):
        self.service.scopes.remove("task:comment:write")


class Table:
    def __init__(self, world, gitlab):
        self.service = world.feishu.bitable
        columns = {"title": "text", "owner": "people", "due": "date", "status": ["✅ 已完成", "已取消"]}
        self.table = self.service.add_table(columns | {"progress": "text"})
        self.row = self.table.add({"title": "对账", "owner": ["ou_zhang"], "due": DUE, "progress": "刚开始"})
        self.table.add({})
        self.source = watch("bitable", self.table.link)
        TrackerColumns.objects.create(source=self.source, **{name: name for name in self.table.columns})

    def shows(self):
        cells = self.table.rows[self.row]["fields"]
        due = at("16 00:00") + timedelta(seconds=cells["due"] / 1000 - at("16 00:00").timestamp())
        return cells.get("status") == "✅ 已完成", due.date()

    def lines(self):
        *ours, theirs = self.table.rows[self.row]["fields"]["progress"][0]["text"].split("\n")
        assert theirs == "刚开始"
        return ours[::-1]

    def move(self, due):
        self.table.change(self.row, {"due": due})

    def delete(self):
        del self.table.rows[self.row]

    def forbid(self):
        self.table.columns["progress"] = "formula"


class Issue:
    def __init__(self, world, gitlab):
        self.service = gitlab
        gitlab.token_user = "zhang"
        gitlab.issue(12, title="对账", assignees=["zhang"], due_date=DUE)
        Person.objects.filter(pk="zhang").update(external_ids={"gitlab": "zhang"})
        self.source = watch("gitlab", gitlab.path)

    def shows(self):
        issue = self.service.issues[12]
        return issue["state"] == "closed", date.fromisoformat(issue["due_date"])

    def lines(self):
        return [each["body"].replace("`", "") for each in self.service.issue_notes.get(12, [])][::-1]

    def move(self, due):
        self.service.issue(12, due_date=due)

    def delete(self):
        del self.service.issues[12]

    def forbid(self):
        self.service.answer_next("notes", 403)


def watch(kind, address):
    return Source.objects.create(name="项目", kind=kind, address=address, is_written_to=True)


@pytest.fixture
def gitlab(settings):
    with GitLabStandIn() as standin:
        settings.GITLAB_BASE_URL, settings.GITLAB_TOKEN = standin.base_url, standin.token
        yield standin


@pytest.fixture(params=[TaskList, Table, Issue])
def tracker(request, world, gitlab, settings, monkeypatch):
    settings.LANGUAGE_CODE = "en"
    monkeypatch.setattr("connectors.feishu.tasks.SECONDS_BETWEEN_DETAILS", 0)
    tracker = request.param(world, gitlab)
    world.settle()
    return tracker


def only(*kinds):
    return pytest.mark.parametrize("tracker", kinds, indirect=True)


def item():
    return WorkItem.objects.get()


def say(key="answer:1", **what):
    return write_back(item(), Person.objects.get(pk="zhang"), key=key, **what)


def failures():
    return [(each.person_id, each.content["reason"]) for each in Fact.objects.filter(fact_type="write_failed")]


def assert_nothing_stirred(world):
    world.run_until(timezone.now() + timedelta(hours=2))
    assert (item().revision, item().last_activity_at, failures()) == (1, None, [])
    assert not Fact.objects.filter(fact_type="activity").exists()
    assert not Write.objects.exclude(line="").exists()


def test_done_completes_it_once_and_says_on_whose_word(world, tracker):
    for _ in range(2):
        say(done=True)
        world.settle()

    assert (tracker.shows(), tracker.lines(), item().state) == ((True, DUE), [f"[清海] {DONE}"], "done")
    assert not cancel_write("answer:1")
    assert_nothing_stirred(world)


def test_a_status_and_a_new_date_are_neither_activity_nor_a_revision(world, tracker):
    say(status="联调到八成\n/close @all")
    world.run_until(at("16 09:10"))
    say("answer:2", due=at("27 18:00").replace(month=4))
    world.settle()

    assert tracker.shows() == (False, LATER)
    said = [line.rpartition(": ")[2] for line in tracker.lines()]
    assert said == [
        "联调到八成 /close @all",
        "Now due 2026-04-27 18:00.",
    ]
    assert_nothing_stirred(world)

    tracker.move(DUE)
    poll(Source.objects.get())
    assert item().revision == 2


def test_a_write_whose_answer_was_lost_is_not_made_twice(world, tracker):
    tracker.service.answers_to_lose = 2
    say(done=True)
    world.run_until(at("16 09:30"))

    assert (tracker.shows(), tracker.lines(), Write.objects.get().status) == ((True, DUE), [f"[清海] {DONE}"], "made")
    assert tracker.service.answers_to_lose == 0
    assert_nothing_stirred(world)


def test_a_newer_edit_is_never_overwritten(world, tracker):
    say(due=LATER, wait=timedelta(minutes=10))
    tracker.move(date(2026, 5, 6))
    world.run_until(at("16 09:30"))

    assert (tracker.shows(), tracker.lines(), failures()) == ((False, date(2026, 5, 6)), [], [("zhang", "edited")])


@pytest.mark.parametrize(("spoil", "reason"), [("delete", "gone"), ("forbid", "refused")])
def test_a_write_that_cannot_be_made_leaves_one_fact(world, tracker, admin_client, spoil, reason):
    say(done=True)
    getattr(tracker, spoil)()
    world.run_until(at("16 09:30"))

    assert failures() == [("zhang", reason)]
    assert Write.objects.get().error in admin_client.get(f"/admin/facts/source/{tracker.source.pk}/change/").text


@only(TaskList)
def test_nothing_is_written_when_taken_back_or_switched_off(world, tracker):
    say(done=True, wait=timedelta(minutes=10))
    assert cancel_write("answer:1")
    say("answer:2", done=True, wait=timedelta(minutes=10))
    Source.objects.update(is_written_to=False)
    assert say("answer:3", done=True) is None
    world.run_until(at("16 09:30"))

    assert (tracker.shows(), tracker.lines(), failures()) == ((False, DUE), [], [("zhang", "switched_off")])


@only(TaskList)
def test_an_older_date_that_was_held_up_does_not_undo_a_newer_one(world, tracker):
    say(due=date(2026, 4, 22), wait=timedelta(minutes=10))
    say("answer:2", due=LATER)
    world.run_until(at("16 09:30"))

    assert (tracker.shows(), len(tracker.lines())) == ((False, LATER), 1)


@only(TaskList)
def test_one_persons_word_does_not_complete_what_needs_everyone(world, tracker):
    tracker.task.assignees, tracker.task.needs_everyone = ["ou_zhang", "ou_wang"], True
    say(done=True)
    world.settle()

    assert (tracker.shows(), failures()) == ((False, DUE), [("zhang", "shared")])


@only(Table)
def test_a_status_that_someone_changed_meanwhile_stays(world, tracker):
    say(done=True, wait=timedelta(minutes=10))
    world.run_until(at("16 09:05"))
    tracker.table.change(tracker.row, {"status": "返工"}, by="ou_lead")
    world.run_until(at("16 09:30"))

    assert (tracker.shows(), failures()) == ((False, DUE), [("zhang", "edited")])


@only(Issue)
def test_a_source_that_stays_down_is_given_up_on_after_some_hours(world, tracker):
    for _ in range(7):
        tracker.service.answer_next("issues/12", 502)
    say(done=True)
    world.run_until(at("16 16:00"))
    assert failures() == []
    world.run_until(at("16 16:30"))
    assert failures() == [("zhang", "unreachable")]


@only(Issue)
def test_our_own_webhooks_change_nothing_and_words_stay_words(world, tracker):
    say(done=True, status="`@all` 见 #1")
    world.settle()
    for body in tracker.service.hooks_of_writes:
        content, headers = delivery(body)
        webhooks.accept(content, headers["webhook-id"])

    assert tracker.service.issue_notes[12] == [{"body": f"[清海] `{DONE} '@all' 见 #1`", "internal": True}]
    assert_nothing_stirred(world)
