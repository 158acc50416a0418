import re

import pytest
from django.urls import reverse

from concerns.models import Concern
from facts.models import Fact, Source, WorkItem
from facts.sources.health import record_failure, record_success
from outreach.models import Message
from tests.story import at, buttons, cards, overdue, sent

MATTER = "silence:zhang"


@pytest.fixture
def gone_quiet(world):
    """张三 has work that is not due, was active on three days, and last on Wednesday at 11:00."""
    world.policy(silence_hours=10)
    overdue(world, due="2026-04-30")
    for day in (16, 17, 18):
        world.run_until(at(f"{day} 11:00"))
        world.activity("zhang")
    return world


def test_one_question_with_no_reminder_and_another_only_after_new_activity(gone_quiet):
    gone_quiet.run_until(at("23 11:00"))
    assert sent(gone_quiet, MATTER) == ["19 11:10 ask zhang"]
    assert Fact.objects.get(fact_type="absence_detection").person_id == "zhang"

    gone_quiet.activity("zhang")
    gone_quiet.run_until(at("24 12:00"))
    assert sent(gone_quiet, MATTER) == ["19 11:10 ask zhang", "24 11:10 ask zhang"]
    assert {line.to for line in gone_quiet.transcript()} == {"zhang"}


def test_saying_that_all_is_well_does_not_start_the_count_again(gone_quiet):
    gone_quiet.run_until(at("19 12:00"))
    assert buttons(gone_quiet, cards(gone_quiet, "zhang")[0]) == {"done", "useful", "not_useful", "why"}

    assert gone_quiet.press("zhang", MATTER, "done") == "已记下：一切正常"
    gone_quiet.run_until(at("23 12:00"))
    assert len(sent(gone_quiet, MATTER)) == 1


@pytest.mark.parametrize("change", [{"state": "done"}, {"due": "2026-03-18 18:00"}], ids=["no work", "a concern"])
@pytest.mark.slow
def test_someone_with_no_open_work_or_already_being_asked_is_left_alone(gone_quiet, change):
    gone_quiet.item("T1", **change)
    gone_quiet.run_until(at("19 15:00"))

    assert sent(gone_quiet, MATTER) == []


@pytest.mark.slow
def test_time_in_which_a_source_was_failing_is_not_silence(gone_quiet):
    source = Source.objects.create(name="研发群", kind="chat", address="oc_1", poll_minutes=10000, due_at=None)
    record_failure(source, "down")
    gone_quiet.run_until(at("19 15:00"))
    record_success(source)
    gone_quiet.run_until(at("20 16:00"))

    assert sent(gone_quiet, MATTER) == ["20 15:10 ask zhang"]


@pytest.mark.slow
def test_even_an_admin_sees_only_the_total(gone_quiet, admin_client):
    gone_quiet.run_until(at("19 12:00"))
    gone_quiet.press("zhang", None, "why")
    lists = ("facts_workitem", "facts_fact", "concerns_concern", "concerns_decision", "outreach_message")
    pages = [reverse(f"admin:{name}_changelist") for name in lists] + ["/outreach/", "/team/", "/health/"]

    assert not [page for page in pages if re.search(r">\s*silence|silence:|问候一下", admin_client.get(page).text)]
    assert (Message.objects.count(), Message.objects.filter(is_private=False).count()) == (2, 0)
    assert (Concern.objects.count(), WorkItem.objects.count()) == (0, 1)
    assert admin_client.get("/health/").context["silences"] == 1


@pytest.mark.slow
def test_someone_who_was_active_only_in_a_source_that_is_now_off_is_not_silent(gone_quiet):
    Source.objects.create(name="研发群", kind="chat", address="oc_1", is_enabled=False)
    Fact.objects.filter(fact_type="activity").update(source="chat:研发群")
    gone_quiet.run_until(at("19 15:00"))

    assert sent(gone_quiet, MATTER) == []


@pytest.mark.parametrize(("text", "told"), [("没事，在忙别的", []), ("我想谈谈涨薪", ["boss"])])
def test_any_word_answers_it_and_only_a_sensitive_topic_goes_further(gone_quiet, text, told):
    gone_quiet.run_until(at("19 12:00"))
    gone_quiet.say("zhang", text)
    gone_quiet.run_until(at("19 13:00"))

    assert [line.to for line in gone_quiet.transcript()] == ["zhang", "zhang", *told]
    assert not [card for card in cards(gone_quiet, "boss") if "涨薪" in card.text or "问候" in card.text]
