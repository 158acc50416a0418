from django.contrib.auth.models import Permission
from django.utils import timezone
from openpyxl import load_workbook
from playwright.sync_api import expect

from concerns.models import Intent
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


def test_hr_finds_what_one_person_was_sent_and_reads_the_status_on_a_phone(browse):
    fill(20)
    sent = Intent.objects.filter(status="sent", concern__state="waiting").first()
    sent.concern.item.statuses.create(person=sent.recipient, progress="约八成", cause="银行沙箱不稳定")
    day = timezone.localdate(sent.sent_at).isoformat()
    user = UserFactory()
    user.user_permissions.add(Permission.objects.get(codename="view_concern"))
    page = browse(user, width=390)

    page.click(".filters summary")
    for name, value in {"person": sent.recipient_id, "since": day, "until": day}.items():
        page.fill(f"[name={name}]", value)
    page.click(".filters .fields button")
    expect(page.locator(".history .holds li").first).to_contain_text(sent.recipient.display_name)
    page.click(f"[href='/outreach/{sent.concern_id}/']")

    expect(page.locator(".entry.status")).to_contain_text("银行沙箱不稳定")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
