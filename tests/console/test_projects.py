import pytest

from facts.models import WorkItem
from tests.console.growing import assert_fixed_queries, open_concern
from tests.console.helpers import text_of
from tests.factories import PersonFactory, WorkItemFactory
from tests.plans import launch

PAGE = "/team/projects/?name=星河"


@pytest.fixture
def lead(world, login):
    launch(world)
    return login("lead")


def test_a_project_is_drawn_with_what_holds_up_what(lead):
    response = lead.get(PAGE)
    axis, page = response.context["axis"], text_of(response)

    drawn = [(bar.item.pk, bar.tone) for bar in axis.bars]
    assert drawn == [("design", "done"), ("pay", "overdue"), ("poster", "outside"), ("launch", "danger")]
    assert [(link.from_y // 48, link.to_y // 48, link.holds_up) for link in axis.links] == [
        (0, 1, False),
        (1, 3, True),
        (2, 3, False),
    ]
    pay, launched = axis.bars[1], axis.bars[3]
    assert pay.due < pay.end == pytest.approx(float(axis.today[:-1]), abs=0.01)
    assert pay.end < launched.due < 100
    assert response.context["counts"] == [("Open", 2), ("In danger", 1), ("Overdue", 1), ("Finished lately", 1)]
    assert "It waits for “宣传海报”" in page
    assert "outside your team, and not shown: 1" in page
    assert "裁员" not in page


def test_another_teams_project_and_status_stay_theirs(lead, admin):
    WorkItem.objects.get(pk="poster").statuses.create(person_id="zhao", note="印厂排队")

    assert lead.get("/team/projects/?name=品牌").status_code == 404
    assert "品牌" not in text_of(lead.get("/team/projects/"))
    assert ["印厂排队" in text_of(each.get(PAGE)) for each in (lead, admin)] == [False, True]


def test_odd_names_dates_and_circles_harm_nothing(world, lead):
    name = 'A/B <b>&"#1'
    for pk, due, needs in (("a", "2001-01-01", "b"), ("b", "2099-12-31", "c"), ("c", None, "a")):
        world.item(pk, title="<i>x", owner="zhang", project=name, due=due, depends_on=[needs, "a"])

    response = lead.get("/team/projects/", {"name": name})

    assert [word for word in ("<b>&", "<i>x") if word in response.text] == []
    assert "?name=A%2FB%20%3Cb%3E%26%22%231" in lead.get("/team/projects/").text
    assert sorted(bar.due for bar in response.context["axis"].bars)[0] == 0
    assert lead.get("/team/projects/?name=%00").status_code == 404


def test_the_page_makes_a_fixed_number_of_queries(login):
    manager = PersonFactory()
    client = login(manager.pk)

    def grow():
        needed = WorkItemFactory()
        open_concern(PersonFactory(report_to=manager), project="星河", depends_on=[needed.pk])

    assert_fixed_queries(client, [PAGE], grow)
