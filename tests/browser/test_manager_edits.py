from playwright.sync_api import expect

from people.models import ManagerNotes
from tests.factories import PersonFactory, UserFactory


def test_a_manager_switches_to_english_writes_a_note_and_finds_it_in_the_history(browse):
    lead = PersonFactory(display_name="李雷", user=UserFactory())
    PersonFactory(display_name="张三", report_to=lead)
    page = browse(lead.user)

    page.get_by_role("button", name="English").click()
    page.get_by_role("link", name="Admin", exact=True).click()
    page.locator("#nav-sidebar-apps a[href='/admin/people/person/']").click()
    page.get_by_role("link", name="张三").click()
    page.get_by_role("link", name="Manager's notes").click()
    page.fill("[name=manager_notes-0-summary]", "做事细心")
    with page.expect_navigation():
        page.click("[name=_continue]")
    page.locator("a[href$='/history/']").click()

    expect(page.locator(".edits > li").first).to_contain_text("李雷")
    expect(page.locator(".edits > li").first).to_contain_text("做事细心")
    assert ManagerNotes.objects.get().summary == "做事细心"
