import json
from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from tests.factories import PersonFactory, UserFactory


def test_an_employee_corrects_their_page_on_a_phone_and_downloads_it(browse):
    page = browse(PersonFactory(user=UserFactory()).user, width=390)

    page.goto("/me/")
    page.fill("[name=current_focus]", "网关迁移")
    page.click("#state button")
    expect(page.locator(".layer.work_state")).to_contain_text("网关迁移")
    page.fill("[name=first_day]", timezone.localdate().isoformat())
    page.click("[action='/me/leave/'] button")
    expect(page.locator("[action$='/cancel/']")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    with page.expect_download() as download:
        page.click("[href='/me/download/']")
    data = json.loads(download.value.path().read_text("utf-8"))
    assert (data["person"]["work_state"]["current_focus"], len(data["leave"])) == ("网关迁移", 1)


def test_an_employee_mends_refused_leave_and_cancels_it(browse, settings):
    settings.LANGUAGE_CODE = "en"
    person, today = PersonFactory(user=UserFactory()), timezone.localdate()
    page = browse(person.user, width=390)

    page.goto("/me/")
    page.fill("[name=first_day]", today.isoformat())
    page.fill("[name=last_day]", (today - timedelta(days=1)).isoformat())
    page.click("text=Add leave")
    expect(page.get_by_text("Leave must end after it starts.")).to_be_in_viewport()
    expect(page.locator("[name=first_day]")).to_have_value(today.isoformat())
    page.fill("[name=last_day]", today.isoformat())
    page.click("text=Add leave")
    page.click("text=Cancel this leave")

    expect(page.locator(".banner.success")).to_have_text("The leave is cancelled.")
    assert not person.leaves.exists()
