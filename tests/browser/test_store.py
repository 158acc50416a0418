from playwright.sync_api import expect

from tests.factories import UserFactory
from tests.skills.zips import SKILL, zipped


def test_an_admin_uploads_reads_and_approves_a_skill_on_a_phone(browse):
    page = browse(UserFactory(is_superuser=True), width=390)
    files = SKILL | {"a.html": "<script>throw 'it ran'</script>" + "x" * 500}

    page.goto("/store/upload/")
    page.set_input_files("[name=archive]", {"name": "a.zip", "mimeType": "application/zip", "buffer": zipped(files)})
    page.click(".upload button")
    expect(page.locator(".lines").last).to_contain_text("<script>")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.click("[action$='/use/'] button")
    page.check("[name=everyone]")
    page.click(".audience button")

    expect(page.locator(".tags")).to_contain_text("全公司")

    page.set_viewport_size({"width": 1200, "height": 900})
    with page.expect_navigation():
        page.click("[name=language]")
    brand, account = (page.locator(each).bounding_box() for each in (".brand", ".account"))
    assert account["y"] < brand["y"] + brand["height"]
