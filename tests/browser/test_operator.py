from outreach.models import Message
from people.models import Policy
from tests.factories import PersonFactory, UserFactory


def test_an_operator_reads_the_drafts_and_goes_live_on_a_phone(browse, settings):
    settings.LANGUAGE_CODE = "en"
    Message.objects.create(recipient=PersonFactory(), status="draft", lane="ordinary", text="进展如何?")
    page = browse(UserFactory(is_superuser=True, is_staff=True), width=390)

    page.goto("/health/")
    page.click("text=Read the drafts, then go live")
    page.wait_for_url("**/health/drafts/")
    assert "进展如何?" in page.inner_text(".bubble")
    page.click("button[value=live]")
    page.wait_for_url("**/health/go_live/")
    assert Policy.current().mode == "draft"
    page.click("text=Yes, go live")
    assert page.inner_text(".switch strong") == "Live"
    assert page.evaluate("document.documentElement.scrollWidth") == 390
