from datetime import timedelta
from io import BytesIO

import pytest
from django.utils import timezone, translation
from openpyxl import load_workbook

from concerns.models import Concern, Decision, Intent
from concerns.reasons import Reason
from console import export
from facts.models import Fact
from outreach.models import Answer, TeamHold
from people.models import Department
from sandbox.scenario import Colleague
from tests.console.helpers import asked, clear, overdue, queries_for, story, text_of
from tests.story import at
from tests.waiting import wait


def assert_in_order(text, *phrases):
    for phrase in phrases:
        assert phrase in text
        text = text.split(phrase, 1)[1]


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
        *("Reminder for 张三", "It was not settled in time.", "found it useful"),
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
    assert exported(hr)[0][13].value == "Yes"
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


def test_a_timeline_shows_typed_words_to_their_author_and_hr_alone(world, hr, login):
    concern = asked(world)
    world.say("zhang", "这两天在出差")
    clear("这两天在出差")
    managers = story(login("lead"), concern)

    assert_in_order(story(hr, concern), "Question for 张三", "张三 answered", "这两天在出差")
    assert "这两天在出差" in story(login("zhang"), concern)
    assert "张三 answered" in managers
    assert "这两天在出差" not in managers
    assert login("wang").get(f"/outreach/{concern.pk}/").status_code == 404


def exported(client, query=""):
    return list(load_workbook(BytesIO(client.get(f"/outreach/export/?{query}").content)).active.rows)[1:]


@pytest.mark.slow
def test_the_list_and_its_export_are_filtered_alike(world, hr):
    asked(world, "T1", priority="high")
    wait(world, minutes=15)
    overdue(world, "T2", owner="zhao", kind="commitment")
    world.item("T1", state="done")
    Intent.objects.filter(kind="ask", status="sent").update(sent_at="2026-03-10 23:59+08:00")
    company = Department.objects.create(name="总部")
    Department.objects.filter(name="市场部").update(parent=company)
    expected = {
        "": "T2 T1",
        "q=任务T1": "T1",
        "q=赵六": "T2",
        "q=市场部+t2": "T2",
        "owner=赵": "T2",
        "person=赵": "",
        "person=李雷": "T1",
        "person=zhang&state=open": "",
        f"department={company.pk}": "T2",
        "kind=commitment": "T2",
        "step=report": "T1",
        "level=2": "T1",
        "level=3": "",
        "state=closed": "T1",
        "state=open&page=junk": "T2",
        "since=2026-03-10&until=2026-03-10": "T1",
        "since=2026-03-11": "T1",
        "person=张三&since=2026-03-11": "",
    }
    for query, found in expected.items():
        assert [each.item_id for each in hr.get(f"/outreach/?{query}").context["page"]] == found.split(), query
        assert [row[0].value for row in exported(hr, query)] == found.split(), query

    slips = ("state=junk", "q=%00", "until=9999-12-31", f"department={10**30}", "since=2026-03-11&until=2026-03-10")
    for query in slips:
        page = hr.get(f"/outreach/export/?{query}", follow=True)
        assert 'role="alert"' in page.text, query
        assert "任务T" not in page.text, query


def test_an_export_is_text_within_the_readers_rights_and_its_limit(world, hr, admin, monkeypatch):
    asked(world, "007", title="=1+1\x0b")
    overdue(world, "T2", title="裁员名单")
    [row] = exported(hr)

    assert [(cell.value, cell.data_type, cell.number_format) for cell in row[:2]] == [
        ("007", "s", "@"),
        ("=1+1", "s", "@"),
    ]
    assert [cell.value for cell in row[9:13]] == [1, 1, "2026-03-16 09:10 Question → 张三", "张三"]
    assert len(exported(admin)) == 2
    monkeypatch.setattr(export, "MOST_ROWS", 1)
    assert len(exported(hr)) == 1
    assert "An export holds at most 1 rows." in text_of(admin.get("/outreach/export/", follow=True))


def test_the_history_is_paged_and_costs_the_same_however_long(world, hr):
    overdue(world, "T0")
    for_one = queries_for(hr, "/outreach/")
    for number in range(1, 27):
        overdue(world, f"T{number}", due="2025-06-01")

    assert queries_for(hr, "/outreach/") <= for_one
    assert "?state=open&amp;page=2" in hr.get("/outreach/?state=open").text
    assert "任务T0" in text_of(hr.get("/outreach/?state=open&page=2"))


@pytest.mark.slow
def test_a_timeline_costs_the_same_however_long(world, hr):
    concern = asked(world)
    when_short = queries_for(hr, f"/outreach/{concern.pk}/")
    world.say("zhang", "嗯")
    world.press("zhang", "T1", "blocked", by="wang")
    wait(world, days=3)

    assert queries_for(hr, f"/outreach/{concern.pk}/") == when_short


def test_person_and_dates_mean_messages_to_them_in_that_range(world, hr):
    asked(world, "T1")
    world.run_until(at("17 18:00"))
    query = "person=李雷&since=2026-03-17&until=2026-03-17"
    to_lead = Intent.objects.filter(recipient="lead", status="sent").order_by("pk")
    assert [f"{timezone.localtime(each.sent_at):%d} {each.kind}" for each in to_lead] == ["16 escalate", "17 remind"]

    page, [row] = text_of(hr.get(f"/outreach/?{query}")), exported(hr, query)
    charts = text_of(hr.get(f"/outreach/charts/?{query}"))

    assert_in_order(page, "1 message matches.", "任务T1", "1 message", "Reminder for 李雷")
    assert "Escalation for" not in page
    assert (row[9].value, row[11].value[:10], row[11].value[17:]) == (1, "2026-03-17", "Reminder → 李雷")
    assert_in_order(charts, "escalated 0% 0 of 1", "1 card 1 100%")


def test_hr_reads_the_status_and_only_words_that_the_model_has_cleared(world, hr):
    concern = asked(world)
    world.say("zhang", "我住院了，联调还剩两成")
    fact = Fact.objects.get(fact_type="message")
    concern.item.statuses.create(person_id="zhang", fact=fact, progress="约八成", cause="个人原因")
    concern.item.statuses.create(person_id="zhang", note="收回的话", is_withdrawn=True)

    page, cells = story(hr, concern), str([cell.value for cell in exported(hr)[0]])

    assert_in_order(page, "张三 answered", "They typed a reply", "on the word of 张三", "约八成; held up by: 个人原因")
    assert "约八成; held up by: 个人原因" in cells
    assert not any(hidden in page + cells for hidden in ("住院", "收回的话"))


def test_the_timeline_says_whose_hold_it_was_and_when_it_was_lifted(world, hr):
    hold = TeamHold.objects.create(manager_id="head", until=at("20 00:00"))
    TeamHold.objects.create(manager_id="sun", until=at("20 00:00"))
    concern = asked(world)
    hold.lifted_at = timezone.now()
    hold.save()
    wait(world, minutes=15)

    page = story(hr, concern)

    assert_in_order(page, "on hold", "The hold is 吴敏's, and was set until 20 Mar", "09:15 吴敏 lifted their hold")
    assert "孙悦" not in page


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_every_code_is_told_on_the_timeline(world, hr, settings, language):
    concern, settings.LANGUAGE_CODE = asked(world), language
    about, turn = {"item": concern.item, "concern": concern}, concern.turns.get()
    Decision.objects.bulk_create(Decision(action="dropped", reason=each, **about) for each in Reason)
    Decision.objects.bulk_create(Decision(action=each, reason="has_left", **about) for each in Decision.Action)
    for kind in Intent.Kind:
        intent = concern.intents.create(kind=kind, reason="overdue", recipient_id="lead", about_id="zhang", urgency=1)
        Decision.objects.bulk_create(
            Decision(action=each, reason="overdue", intent=intent, **about) for each in ("intended", *Decision.Action)
        )
    Answer.objects.bulk_create(
        Answer(concern=concern, turn=turn, person_id="zhang", meaning=each) for each in Answer.Meaning
    )

    page = story(hr, concern)

    with translation.override(language):
        labels = [
            str(label) for codes in (Reason, Intent.Kind, Decision.Action, Answer.Meaning) for label in codes.labels
        ]
    assert [label for label in labels if label not in page] == []


def test_someone_who_leaves_with_a_card_unanswered_has_a_timeline(world, hr):
    concern = asked(world)
    world.people(Colleague(id="zhang", status="left"))
    wait(world, minutes=15)

    assert "They have left the company." in story(hr, concern)
