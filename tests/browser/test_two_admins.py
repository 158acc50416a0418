from playwright.sync_api import expect

from people.models import Leave, Person, Policy
from tests.factories import PersonFactory, UserFactory
from tests.story import at


def save(page):
    with page.expect_navigation():
        page.click("[name=_continue]")


def test_an_old_page_keeps_what_was_typed_and_what_another_admin_did(browse, settings):
    settings.LANGUAGE_CODE = "en"
    Policy.objects.create(pk=1, mode="live")
    first, second = (browse(UserFactory(username=name, is_superuser=True, is_staff=True)) for name in ("root", "ops"))

    first.goto("/admin/people/policy/1/change/")
    first.fill("[name=work_hours_end]", "6:00")
    second.goto("/health/")
    with second.expect_navigation():
        second.click("button[value=paused]")
    save(first)
    expect(first.locator("ul.guard")).to_contain_text("ops changed “Mode” to “Paused: send nothing at all”.")
    expect(first.get_by_text("is 21 hours a day")).to_be_visible()
    first.check("[name=_meant]")
    save(first)

    assert (Policy.current().mode, f"{Policy.current().work_hours_end:%H:%M}") == ("paused", "06:00")


def test_two_managers_write_a_first_note_and_untouched_tabs_stay_as_they_are(browse):
    head = PersonFactory(display_name="吴敏", user=UserFactory())
    zhang = PersonFactory(
        person_id="zhang", report_to=head, aliases="小张\n老张", work_hours_start="10:00", work_hours_end="20:00"
    )
    zhang.collaborators.add(head)
    Leave.objects.create(person=zhang, starts_at=at("20 00:00"), ends_at=at("21 00:00"))
    pages = browse(UserFactory(is_superuser=True, is_staff=True), width=390), browse(head.user)

    for page, field in zip(pages, ("summary", "collaboration_guidance"), strict=True):
        page.goto("/admin/people/person/zhang/change/#manager_notes")
        page.fill(f"[name=manager_notes-0-{field}]", "先给背景")
    save(pages[1])
    save(pages[0])
    expect(pages[0].locator("ul.guard > li")).to_have_count(2)
    expect(pages[0].locator("ul.guard")).to_contain_text("吴敏")
    save(pages[0])

    notes = Person.objects.get(pk="zhang").manager_notes
    assert (notes.summary, notes.collaboration_guidance, Leave.objects.count()) == ("先给背景", "先给背景", 1)
    assert list(zhang.collaborators.all()) == [head]
