from skills.models import Run
from skills.models.schedules import Schedule
from tests.console.helpers import text_of
from tests.skills.chatting import allow, ask


def test_runs_and_schedules_are_read_by_their_owner_and_admins_alone(world, login, admin):
    allow(world, "zhang")
    ask(world, "zhang", "/schedule 每天 10 点 /schedules <b>私事</b>")
    ask(world, "zhang", "/schedules")
    own, staff = login("zhang"), login(is_staff=True, may=["view_run", "view_schedule"])
    run = Run.objects.get(shortcut="create_schedule")

    assert "<b>私事</b>" in text_of(admin.get(f"/admin/skills/run/{run.pk}/change/"))
    found = admin.get("/admin/skills/run/?q=每天 10 点 私事&status__exact=done&asked=chat").context["cl"]
    assert run in found.queryset
    assert not admin.get("/admin/skills/run/?asked=schedule").context["cl"].queryset
    assert "every day at 10:00" in text_of(admin.get("/admin/skills/schedule/?in_force=yes"))
    assert "<b>私事</b>" in text_of(own.get("/me/")).partition("My schedules")[2]
    assert "私事" in own.get("/me/download/").json()["skill_runs"][-1]["args"]["text"]
    assert [staff.get(f"/admin/skills/{table}/").status_code for table in ("run", "schedule")] == [403, 403]


def test_a_schedule_is_ended_from_the_console_by_its_owner_or_an_admin(world, login, admin):
    allow(world, "zhang")
    for hour in (10, 11):
        ask(world, "zhang", f"/schedule 每天 {hour} 点 /schedules")
    first, second = Schedule.objects.all()

    login("zhang").post(f"/me/schedules/{first.pk}/cancel/")
    admin.post("/admin/skills/schedule/", {"action": "stop", "_selected_action": [first.pk, second.pk]})

    assert list(Schedule.objects.values_list("ending", "due_at")) == [("cancelled", None), ("stopped", None)]
