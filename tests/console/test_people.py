import pytest

from people.models import ManagerNotes, Person, WorkState
from people.reviewing import awaiting_review
from tests.console.growing import assert_fixed_queries, open_concern
from tests.console.helpers import text_of
from tests.factories import DepartmentFactory, PersonFactory

PRIVATE = ("需要多鼓励", "可能跳槽", "连续延期", "Trust level")


@pytest.fixture
def zhang(db):
    boss = PersonFactory(person_id="boss", display_name="周建国")
    lead = PersonFactory(person_id="lead", display_name="李雷", report_to=boss)
    PersonFactory(person_id="sun", display_name="孙悦", report_to=boss)
    PersonFactory(person_id="zhao", display_name="赵六", report_to_id="sun")
    zhang = PersonFactory(
        person_id="zhang", display_name="张三", report_to=lead, risks="可能跳槽", strengths="<b>支付</b>"
    )
    ManagerNotes.objects.create(person=zhang, summary="需要多鼓励")
    WorkState.objects.create(person=zhang, current_focus="网关迁移", recent_risk_flags=["连续延期"])
    zhang.channel_bindings.create(channel_id="ou_zhang")
    return zhang


def test_each_viewer_sees_only_their_part_of_a_record(zhang, login, hr, admin):
    open_concern(zhang, title="写方案")
    open_concern(zhang, title="裁员名单")
    viewers = {"admin": admin, "boss": login("boss"), "lead": login("lead"), "hr": hr, "self": login("zhang")}
    pages = {name: client.get("/people/zhang/") for name, client in viewers.items()}

    def who_sees(text):
        return {name for name, page in pages.items() if text in page.text}

    assert who_sees("网关迁移") == who_sees("写方案") == who_sees("&lt;b&gt;支付") == set(viewers)
    assert [who_sees(text) for text in PRIVATE] == [{"admin", "boss", "lead"}] * len(PRIVATE)
    assert who_sees("ou_zhang") == {"admin", "self"}
    assert who_sees("裁员名单") == {"admin"}
    assert who_sees("/admin/people/person/zhang/change/") == {"admin", "boss", "lead"}
    assert len(pages["lead"].context["layers"]) == 7
    assert login("sun").get("/people/zhang/").status_code == 404


def test_the_chart_shows_three_levels_from_a_root_that_the_viewer_may_see(zhang, login, admin):
    PersonFactory(display_name="实习生", report_to=zhang)
    PersonFactory(display_name="已离职", report_to_id="lead", status="left")
    Person.objects.filter(pk="sun").update(status="left")
    for _ in range(9):
        PersonFactory(report_to_id="sun")

    top = text_of(admin.get("/people/"))
    assert [word in top for word in ("周建国", "张三", "孙悦 Has left", "Show all 10")] == [True] * 4
    assert [word for word in ("实习生", "已离职") if word in top] == []

    lead = login("lead")
    theirs = text_of(lead.get("/people/"))
    assert ("实习生" in theirs, "周建国" in theirs) == (True, False)
    assert "↑ 李雷" in text_of(lead.get("/people/", {"root": "zhang"}))
    assert "Nobody you may see" in text_of(lead.get("/people/", {"q": "赵六"}))
    assert [lead.get("/people/", {"root": root}).status_code for root in ("zhao", "\0")] == [404, 404]

    PersonFactory(display_name="顾问")
    assert "顾问" in text_of(admin.get("/people/"))


def test_a_login_that_may_only_view_people_starts_at_the_chart_and_sees_no_matters(zhang, login):
    concern = open_concern(zhang)
    clerk = login(may=["view_person"], is_staff=True)

    assert "Org chart" in text_of(clerk.get("/", follow=True))
    page = text_of(clerk.get("/people/zhang/"))
    assert zhang.display_name in page
    for hidden in (concern.item.title, "Manager's notes", "Edit this record"):
        assert hidden not in page


def test_the_pages_make_a_fixed_number_of_queries(zhang, admin):
    def grow():
        lead = PersonFactory(report_to_id="boss", department=DepartmentFactory())
        PersonFactory(report_to=lead, department=DepartmentFactory())
        zhang.escalation_path.create(contact=lead)
        open_concern(zhang)

    assert_fixed_queries(admin, ["/people/", "/people/zhang/"], grow)


def test_a_change_of_manager_flags_path_and_notes_until_the_new_one_reviews_them(zhang, login):
    sun, lead = login("sun"), login("lead")
    Person.objects.get(pk="zhao").escalation_path.create(contact_id="boss")
    ManagerNotes.objects.create(person_id="lead")
    assert not awaiting_review(Person.objects.all()).exists()

    Person.objects.filter(pk="zhang").update(report_to="sun")
    Person.objects.filter(pk__in=["zhao", "lead"]).update(report_to=None)
    assert {person.pk for person in awaiting_review(Person.objects.all())} == {"zhang", "zhao"}
    assert "To review after a change of manager 1" in text_of(sun.get("/team/"))
    assert "Their manager has changed" in text_of(sun.get("/people/zhang/"))
    assert "Their manager has changed" not in text_of(login("zhang").get("/people/zhang/"))
    assert lead.post("/people/zhang/reviewed/").status_code == 403
    assert sun.post("/people/zhao/reviewed/").status_code == 404

    assert "Their manager has changed" not in text_of(sun.post("/people/zhang/reviewed/", follow=True))
    assert "To review" not in text_of(sun.get("/team/"))
