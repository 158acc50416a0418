"""Every setting has bounds, and a doubtful one asks."""

import pytest
from django.apps import apps
from django.contrib import admin as django_admin
from django.core.exceptions import ValidationError
from django.db import models

from console.api.serializers import save_policy
from facts.models import WorkItem
from people.admin.base import ReadOnly
from people.models import CalendarDay, Leave, Person, Policy
from tests.console.helpers import filled, submit, text_of
from tests.factories import PersonFactory

POLICY = "/admin/people/policy/1/change/"


@pytest.fixture(autouse=True)
def company(db):
    Policy.current()
    PersonFactory(person_id="gone", display_name="王五", status="left")


def test_every_number_that_can_be_typed_has_both_bounds():
    edited = [model for model, page in django_admin.site._registry.items() if not isinstance(page, ReadOnly)]
    edited += [apps.get_model("people.EscalationStop")]
    fields = [field for model in edited for field in model._meta.fields if field.editable and not field.primary_key]
    numbers = [field for field in fields if isinstance(field, models.IntegerField | models.FloatField)]

    def takes(field, value):
        try:
            field.run_validators(value)
        except ValidationError:
            return False
        return True

    assert len(numbers) > 30
    assert [str(field) for field in numbers if takes(field, 1_000_000) or takes(field, -1)] == []


@pytest.mark.parametrize(
    ("values", "question"),
    [
        ({"work_hours_end": "6:00"}, "From 09:00 to 06:00 is 21 hours a day"),
        ({"lunch_break_start": "02:00", "lunch_break_end": "03:00"}, "02:00 is outside working hours"),
        ({"brief_at": "21:30"}, "21:30 is outside working hours"),
        ({"reply_timeout_hours": "0.04"}, "only 2.4 minutes to answer"),
        ({"daily_outreach_limit": "55"}, "55 cards in a day"),
        ({"sensitive_phrases": "裁员\n%"}, "with “%” in it"),
    ],
)
def test_a_doubtful_setting_is_asked_about_once(admin, values, question):
    page = submit(admin, POLICY, **values)

    assert question in text_of(page)
    assert Policy.current().doubts() == {}
    assert admin.post(POLICY, filled(page, _meant=page.context["to_confirm"])).status_code == 302
    assert Policy.current().doubts()
    assert submit(admin, POLICY, mode="paused").status_code == 302


def test_a_yes_is_for_that_value_alone(admin):
    page = submit(admin, POLICY, work_hours_end="6:00")

    again = admin.post(POLICY, filled(page, work_hours_end="7:00", _meant=page.context["to_confirm"]))

    assert "is 22 hours a day" in text_of(again)


def test_a_slip_in_a_year_is_refused_on_a_page_and_in_its_tabs(admin):
    days = {"starts_at_0": "0202-03-01", "ends_at_0": "2026-03-02", "starts_at_1": "00:00", "ends_at_1": "00:00"}
    leave = {f"leaves-0-{name}": value for name, value in days.items()} | {"leaves-TOTAL_FORMS": 1}

    assert "Check the year" in text_of(submit(admin, "/admin/people/calendarday/add/", day="0202-05-01"))
    assert "Check the year" in text_of(submit(admin, "/admin/people/person/gone/change/", **leave))
    leave["leaves-0-starts_at_0"] = "2006-03-01"
    assert "7306 days of leave" in text_of(submit(admin, "/admin/people/person/gone/change/", **leave))
    assert (CalendarDay.objects.count(), Leave.objects.count()) == (0, 0)


def test_a_leaver_is_questioned_as_an_owner_and_refused_for_sensitive_topics(admin):
    item = submit(admin, "/admin/facts/workitem/add/", id="T1", title="季度报告", owner="gone")

    assert "王五 has left the company" in text_of(item)
    assert "王五 is not an active colleague" in text_of(submit(admin, POLICY, sensitive_recipient="gone"))
    with pytest.raises(Exception, match="not an active colleague"):
        save_policy({"sensitive_recipient": "gone"})
    assert not WorkItem.objects.exists()
    Policy.objects.update(sensitive_recipient="gone")
    assert save_policy({"mode": "paused"}).mode == "paused"


def test_my_own_odd_hours_are_asked_about_and_kept_in_the_form(login):
    me, hours = login(PersonFactory(person_id="zhang").pk), {"work_hours_start": "09:00", "work_hours_end": "06:00"}

    page = me.post("/me/contact/", hours, follow=True)

    assert ("is 21 hours a day" in text_of(page), 'value="06:00"' in page.text) == (True, True)
    assert Person.objects.get(pk="zhang").work_hours_end is None
    me.post("/me/contact/", hours | {"_meant": page.context["sheets"]["contact"].to_confirm})
    assert str(Person.objects.get(pk="zhang").work_hours_end) == "06:00:00"
