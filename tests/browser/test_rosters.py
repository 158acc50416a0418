from pathlib import Path

from people.models import Person
from tests.factories import PersonFactory, UserFactory

ROSTER = Path(__file__).parents[1] / "people" / "rosters" / "title-and-gaps.xlsx"


def test_an_admin_imports_a_roster_and_merges_a_duplicate(browse):
    duplicate = PersonFactory(display_name="Lei Li")
    page = browse(UserFactory(is_superuser=True, is_staff=True))
    page.goto("/admin/people/person/import/")
    page.set_input_files("[name=file]", ROSTER)
    page.click("#preview")
    with page.expect_navigation():
        page.click("[name=confirm]")

    page.goto(f"/admin/people/person/{duplicate.pk}/merge/")
    page.click(".select2-selection")
    page.click(".select2-results__option:has-text('李雷')")
    page.click("#compare")
    with page.expect_navigation():
        page.click("button[name=into]")
    assert Person.objects.count() == 7
    assert Person.objects.get(display_name="李雷").aliases == "Lei Li"
