from playwright.sync_api import expect

from facts.models import WorkItem
from people.models import Person
from tests.factories import PersonFactory, UserFactory, WorkItemFactory


def test_a_manager_hands_over_a_leavers_work_and_finds_the_successor_on_the_chart(browse):
    lead = PersonFactory(user=UserFactory())
    PersonFactory(person_id="wang", display_name="王五", report_to=lead)
    WorkItemFactory.create_batch(2, owner=PersonFactory(report_to=lead, status="left"))
    page = browse(lead.user)

    page.goto("/team/")
    page.click("#leavers a")
    page.check("[data-ticks-all]")
    page.select_option("[name=colleague]", "wang")
    page.click("button.primary")
    expect(page.locator(".banner.success")).to_be_visible()
    assert WorkItem.objects.filter(owner="wang").count() == 2

    page.goto("/people/")
    page.get_by_role("link", name="王五").click()
    expect(page.locator(".layer")).to_have_count(7)


def test_in_a_large_company_a_colleague_is_found_by_name(browse):
    lead = PersonFactory(user=UserFactory())
    Person.objects.bulk_create(Person(pk=f"p{n}", display_name=f"A{n}") for n in range(200))
    PersonFactory(person_id="wang", display_name="王五")
    page = browse(lead.user)

    page.goto("/me/")
    page.fill("#leave [type=search]", "王")
    expect(page.locator("[name=delegate]")).to_have_value("wang")
    page.click("[action='/me/delegate/'] button")
    expect(page.locator(".banner.success")).to_be_visible()
    assert Person.objects.get(pk=lead.pk).delegate_id == "wang"
