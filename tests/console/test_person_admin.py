from django.contrib.admin.utils import quote

from people.models import Person
from tests.factories import PersonFactory


def page(person, name):
    return f"/admin/people/person/{quote(person.pk)}/{name}/"


def test_hr_with_a_team_reads_no_judgement_of_anyone_else_and_nothing_after_leaving(db, login):
    boss = PersonFactory(risks="想跳槽")
    report = PersonFactory(report_to=PersonFactory(person_id="hr", report_to=boss), risks="常迟到")
    hr = login("hr", may=["view_concern"])

    assert "想跳槽" not in hr.get(page(boss, "change")).text
    assert "常迟到" in hr.get(page(report, "change")).text
    Person.objects.filter(pk="hr").update(status="left")
    assert hr.get("/outreach/").status_code == 403


def test_generated_ids_merge_and_the_history_shows_both_records_and_the_work_state(admin, login):
    kept, duplicate = PersonFactory(person_id="p_22cd"), PersonFactory(person_id="p_abcd", title="旧职位")
    duplicate.title = "新职位"
    duplicate.save()
    login(kept.pk).post("/me/work_state/", {"current_focus": "支付网关"})

    merged = admin.post(page(duplicate, "merge"), {"into": kept.pk}, follow=True)

    assert merged.context["original"] == kept
    history = admin.get(page(kept, "history")).text
    assert "旧职位" in history
    assert "支付网关" in history
