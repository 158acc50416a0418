"""A manager goes from what is in danger to its project and to a timeline, at a desk and on a phone."""

import pytest
from playwright.sync_api import expect

from outreach.models import TeamHold
from people.models import Person
from tests.factories import UserFactory
from tests.plans import launch


@pytest.fixture
def lead(world):
    launch(world)
    user = UserFactory()
    Person.objects.filter(pk="lead").update(user=user)
    return user


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("width", [1280, 360])
def test_danger_leads_to_the_project_and_on_to_a_timeline(lead, browse, width):
    page = browse(lead, width)

    page.goto("/team/")
    expect(page.locator("main section").first).to_contain_text("星河上线")
    assert fits(page)

    page.click("#dangers a[href*=projects]")
    expect(page.locator("h1")).to_have_text("星河")
    assert fits(page)
    bar, dot = (page.locator(each).bounding_box() for each in (".danger .track i", ".holds-up circle"))
    assert dot["y"] + dot["height"] / 2 == pytest.approx(bar["y"] + bar["height"] / 2, abs=1.5)

    page.click(".overdue .label a")
    page.click("li:target .aside a")
    expect(page.locator(".timeline")).to_be_visible()


def test_a_hold_sent_from_two_tabs_is_one_hold(lead, browse):
    for page in [browse(lead, 360), browse(lead, 360)]:
        page.goto("/team/")
        page.fill("[name=resume_on]", "2026-03-20")
        page.click("[action='/team/holds/'] button")
        expect(page.locator("#others .tag.held")).to_be_visible()
    assert TeamHold.objects.count() == 1
