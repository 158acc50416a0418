import json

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
