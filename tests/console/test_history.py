from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from concerns.models import Concern
from sandbox.scenario import Colleague
from tests.console.helpers import asked, overdue, story, text_of, wait


def assert_in_order(text, *phrases):
    for phrase in phrases:
        assert phrase in text
        text = text.split(phrase, 1)[1]


def queries_for(client, url):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)


def test_a_concern_is_told_from_its_first_fact_to_its_end(world, hr):
    world.item("T1", title="季度报告", owner="zhang", due="2026-03-16T10:00")
    wait(world, hours=8)
    world.press("zhang", None, "useful")
    wait(world, hours=20)
    world.press("lead", "T1", "take")
    world.item("T1", state="done")

    assert_in_order(
        story(hr, Concern.objects.get()),
        *("first heard of this item", "张三", "16 Mar 10:00"),
        "Nobody was contacted: It is only a little late.",
        "The regular scan found",
        *("took note of it", "Impact", "Medium", "Urgency", "Low", "Needs a person", "100%", "Whom to ask"),
        *("Question for 张三", "Level 1", "Held back: Waiting a little", "季度报告", "Sent 16 Mar 12:10", "Plain"),
        "Waiting for an answer. It is with 张三 until 16 Mar 16:10.",
        *("Reminder for 张三", "No answer came in time.", "found it useful"),
        "Escalation for 李雷",
        *("李雷 answered: Taken on", "Quiet while a manager handles it."),
        *("The item changed", "Done", "The follow-up ended", "The source says it is done."),
    )


def test_what_happens_in_one_instant_is_told_cause_first(world, hr):
    world.item("I1", title="支付故障", owner="zhang", kind="incident", priority="critical")
    world.press("zhang", "I1", "blocked", by="wang")
    world.press("wang", "I1", "not_mine")
    world.press("lead", "I1", "later", until=timezone.now() + timedelta(hours=2))
    world.item("I1", state="cancelled")

    assert_in_order(
        story(hr, Concern.objects.get()),
        *("first heard of this item", "took note of it", "Question for 张三", "It is with 张三"),
        *("张三 answered: Blocked", "They named 王五.", "Question for 王五", "It is with 王五"),
        *("王五 answered: Not mine", "Escalation for 李雷", "It is with 李雷"),
        *("李雷 answered: A new date", "16 Mar 11:00", "Quiet until after the new date."),
        *("The item changed", "The follow-up ended"),
    )


def test_done_by_word_and_open_at_the_source_are_both_shown(world, hr):
    concern = asked(world)
    world.press("zhang", "T1", "done")

    assert "reported done, but the source still says open" in story(hr, concern)
    assert "The source still says open" in text_of(hr.get("/outreach/"))
    world.item("T1", state="done")
    assert "still says open" not in story(hr, concern) + text_of(hr.get("/outreach/"))


def test_a_new_owner_has_a_story_of_their_own(world, hr):
    first = asked(world)
    second = asked(world, owner="wang")

    assert_in_order(story(hr, first), "Question for 张三", "The item changed", "王五", "It has a new owner.")
    assert_in_order(story(hr, second), "Other follow-ups", "The item changed", "took note", "Question for 王五")
    assert "Question for 张三" not in story(hr, second)


def test_a_run_of_activity_is_one_line(world, hr):
    world.item("T1", title="季度报告", owner="zhang", due="2026-03-16")
    for _ in range(3):
        world.activity("zhang", "T1")
    wait(world, days=2)

    assert "It was worked on 3 times" in story(hr, Concern.objects.get())


def test_titles_and_replies_stay_text_and_notes_stay_out(world, admin, login):
    markup = "<img src=x onerror=alert(1)>"
    world.people(Colleague(id="zhang", manager_notes={"summary": "经常拖延"}))
    concern = asked(world, title=f"标题{markup}")
    world.say("zhang", f"回复{markup}")
    world.press("zhang", "T1", "not_mine")
    wait(world, minutes=15)
    pages = [admin.get("/outreach/"), admin.get(f"/outreach/{concern.pk}/"), login("lead").get("/team/")]

    assert all(f"标题{markup}" in text_of(page) for page in pages)
    assert [f"回复{markup}" in text_of(page) for page in pages] == [False, True, False]
    assert not any(markup in page.text or "经常拖延" in page.text for page in pages)


def test_hr_reads_typed_words(world, hr):
    concern = asked(world)
    world.say("zhang", "这两天在出差")

    assert_in_order(story(hr, concern), "Question for 张三", "张三 answered", "这两天在出差")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("", "T1 T2"),
        ("q=任务T1", "T1"),
        ("q=赵六", "T2"),
        ("q=市场部+t2", "T2"),
        ("state=closed", "T1"),
        ("state=open&page=junk", "T2"),
        ("state=junk", ""),
        ("q=%00", ""),
    ],
)
def test_the_history_can_be_searched(world, hr, query, found):
    overdue(world, "T1")
    overdue(world, "T2", owner="zhao")
    world.item("T1", state="done")
    text = text_of(hr.get(f"/outreach/?{query}"))

    assert [name for name in ("T1", "T2") if f"任务{name}" in text] == found.split()


def test_the_history_is_paged_and_costs_the_same_however_long(world, hr):
    overdue(world, "T0")
    for_one = queries_for(hr, "/outreach/")
    for number in range(1, 27):
        overdue(world, f"T{number}", due="2025-06-01")

    assert queries_for(hr, "/outreach/") == for_one
    assert "?state=open&amp;page=2" in hr.get("/outreach/?state=open").text
    assert "任务T0" in text_of(hr.get("/outreach/?state=open&page=2"))


def test_a_timeline_costs_the_same_however_long(world, hr):
    concern = asked(world)
    when_short = queries_for(hr, f"/outreach/{concern.pk}/")
    world.say("zhang", "嗯")
    world.press("zhang", "T1", "blocked", by="wang")
    wait(world, days=3)

    assert queries_for(hr, f"/outreach/{concern.pk}/") == when_short
