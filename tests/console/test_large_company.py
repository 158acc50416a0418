"""/team/ and /me/ do no more work, and draw no more, as the company grows."""

import pytest

from console.forms import MOST_LISTED
from people.models import Person
from tests.console.growing import open_concern
from tests.console.helpers import queries_for
from tests.factories import PersonFactory


@pytest.fixture
def lead(login):
    far = PersonFactory(person_id="far", display_name="远方")
    manager = PersonFactory(person_id="lead", delegate=far)
    Person.objects.bulk_create(Person(pk=f"p{n}", display_name=f"A{n}") for n in range(2 * MOST_LISTED))
    for level, state in enumerate(["stalled", "waiting", "backlog"]):
        manager = PersonFactory(person_id=f"under{level}", display_name=f"组员{level}", report_to=manager)
        open_concern(manager, state)
    client = login("lead")
    client.get("/me/")
    return client


@pytest.mark.parametrize(("page", "queries"), [("/team/", 40), ("/me/", 41)])
def test_the_queries_are_few_and_the_list_of_colleagues_is_short(lead, page, queries):
    html = lead.get(page).text
    assert html.count("<option") == MOST_LISTED + 1
    assert '<option value="under0"' in html
    assert queries_for(lead, page) == queries


def test_anyone_can_still_be_chosen_and_the_present_delegate_is_listed(lead):
    assert '<option value="far" selected>' in lead.get("/me/").text
    assert lead.get("/colleagues/?q=a199%00").json() == {"results": [{"id": "p199", "label": "A199"}]}
    lead.post("/me/delegate/", {"delegate": "p199"})
    assert Person.objects.get(pk="lead").delegate_id == "p199"
