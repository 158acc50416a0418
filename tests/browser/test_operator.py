from playwright.sync_api import expect

from facts.models import Source
from outreach.models import Message
from people.models import Person, Policy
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


def test_an_operator_finds_who_is_unbound_gives_them_skills_and_retries_a_source(browse, settings):
    settings.LANGUAGE_CODE = "en"
    PersonFactory().channel_bindings.create(channel_id="ou_bound")
    zhang = PersonFactory(display_name="张三")
    source = Source.objects.create(name="通讯录", kind="directory", last_error="飞书拒绝了请求 (40004: no)")
    page = browse(UserFactory(is_superuser=True, is_staff=True))

    page.goto("/health/")
    expect(page.locator(".fault")).to_have_text("Feishu refused the request (40004: no)")
    page.click("button:text('Try again')")
    expect(page.locator(".banner.success")).to_be_visible()
    page.click("text=See who they are")
    page.check("#action-toggle")
    page.select_option("[name=action]", "skills_user")
    with page.expect_navigation():
        page.click("[name=index]")

    assert list(Person.objects.filter(skill_role="user")) == [zhang]
    assert Source.objects.get().due_at > source.due_at
