from people.models import Department, Person
from people.rosters import exporting
from people.rosters.importing import import_roster
from tests.console.helpers import text_of
from tests.factories import PersonFactory
from tests.skills.chatting import allow, ask


def roles():
    return dict(Person.objects.values_list("display_name", "skill_role"))


def test_a_roster_sets_roles_and_an_empty_cell_leaves_them(db):
    PersonFactory(display_name="赵六", skill_role="admin")
    PersonFactory(display_name="孙悦", skill_role="admin")

    import_roster("姓名,技能权限\n张三,可使用\n王五,no\n赵六,\n孙悦,随部门".encode())

    assert roles() == {"张三": "user", "王五": "none", "赵六": "admin", "孙悦": ""}
    assert import_roster(exporting.as_xlsx()).unchanged == 4


def test_only_an_admin_gives_many_people_a_role_and_it_is_on_record(admin, login):
    lead = PersonFactory(display_name="李雷")
    zhang = PersonFactory(display_name="张三", report_to=lead)
    press = {"action": "skills_user", "_selected_action": [zhang.pk]}

    login(lead.pk).post("/admin/people/person/", press)
    assert roles()["张三"] == ""
    assert "has changed: 1." in text_of(admin.post("/admin/people/person/", press, follow=True))
    assert "has changed: 0." in text_of(admin.post("/admin/people/person/", press, follow=True))
    assert (roles(), str(zhang.history.first().history_user)) == ({"李雷": "", "张三": "user"}, "root")


def test_a_departments_default_reaches_those_beneath_it_who_have_no_role_of_their_own(world):
    company = Department.objects.create(name="总部", skill_role="user")
    Department.objects.filter(name="研发部").update(parent=company)
    allow(world, "wang", "none")

    assert ["/send" in ask(world, each, "/help") for each in ("zhang", "wang", "zhao")] == [True, False, False]
