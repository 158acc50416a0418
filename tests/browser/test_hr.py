from django.contrib.auth.models import Permission
from openpyxl import load_workbook

from sandbox.bench.company import fill
from tests.factories import UserFactory


def test_hr_filters_exports_and_charts_the_history(browse, settings, tmp_path):
    settings.LANGUAGE_CODE = "en"
    fill(20)
    user = UserFactory()
    user.user_permissions.add(Permission.objects.get(codename="view_concern"))
    page = browse(user)

    page.click("summary:text('Filters')")
    page.select_option("[name=state]", "open")
    page.click("text=Apply the filters")
    page.wait_for_url("**state=open**")
    with page.expect_download() as download:
        page.click("text=Export to Excel")
    download.value.save_as(tmp_path / "history.xlsx")
    assert load_workbook(tmp_path / "history.xlsx").active.max_row - 1 == page.locator(".history > li").count() == 6

    page.click("text=Chart these")
    page.click("text=List the 6 matters counted here")
    page.click(".history .title")
    assert "Question for" in page.inner_text(".timeline")
