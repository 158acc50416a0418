"""Going live, or widening a pilot, never happens by the way."""

import pytest
from django.db.models import ProtectedError

from people.models import Department, Policy
from tests.console.helpers import submit, text_of
from tests.factories import DepartmentFactory

POLICY = "/admin/people/policy/1/change/"


@pytest.fixture
def pilot(db):
    """研发部 is live, and with it 平台组. 市场部 is not."""
    top = DepartmentFactory(name="研发部")
    DepartmentFactory(name="平台组", parent=top)
    DepartmentFactory(name="市场部")
    Policy.objects.create(pk=1, mode="live").live_departments.add(top)
    return top


def ids(*names):
    return [Department.objects.get(name=name).pk for name in names]


def stored():
    policy = Policy.current()
    return policy.mode, sorted(policy.live_departments.values_list("name", flat=True))


def test_a_pilot_department_cannot_be_deleted(pilot, admin):
    Department.objects.filter(name="平台组").delete()

    page = admin.post(f"/admin/people/department/{pilot.pk}/delete/", {"post": "yes"})

    assert "Take it out of the company policy first" in text_of(page)
    with pytest.raises(ProtectedError):
        pilot.delete()
    assert stored() == ("live", ["研发部"])


@pytest.mark.parametrize(
    ("before", "names", "warning"),
    [
        ("live", [], "the whole company"),
        ("live", ["市场部", "研发部"], "市场部 · 研发部"),
        ("draft", ["研发部"], "研发部"),
        ("paused", ["平台组"], "平台组"),
    ],
)
def test_the_policy_form_asks_before_it_reaches_more_people(pilot, admin, before, names, warning):
    Policy.objects.update(mode=before)
    wanted = {"mode": "live", "live_departments": ids(*names)}

    assert f"real people in {warning}" in text_of(submit(admin, POLICY, **wanted))
    assert stored() == (before, ["研发部"])
    submit(admin, POLICY, **wanted, is_confirmed=True)
    assert stored() == ("live", names)


@pytest.mark.parametrize(("mode", "names"), [("live", ["研发部"]), ("live", ["平台组"]), ("paused", [])])
def test_it_does_not_ask_otherwise(pilot, admin, mode, names):
    assert submit(admin, POLICY, mode=mode, live_departments=ids(*names)).status_code == 302
    assert stored() == (mode, names)


def test_moving_a_department_into_the_pilot_is_confirmed(pilot, admin):
    page = f"/admin/people/department/{ids('市场部')[0]}/change/"

    assert "real people in 市场部" in text_of(submit(admin, page, parent=pilot.pk))
    assert pilot.children.count() == 1
    submit(admin, page, parent=pilot.pk, is_confirmed=True)
    assert pilot.children.count() == 2


def test_a_yes_to_a_pilot_is_not_a_yes_to_the_whole_company(pilot, admin):
    Policy.objects.update(mode="draft")
    shown = admin.get("/health/go_live/").context["pilot"]
    Policy.current().live_departments.clear()

    page = text_of(admin.post("/health/mode/", {"mode": "live", "confirmed": "yes", "pilot": shown}, follow=True))

    assert ("has changed meanwhile" in page, "This is for the whole company" in page) == (True, True)
    assert stored() == ("draft", [])
