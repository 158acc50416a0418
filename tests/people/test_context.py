import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError, asdict

import pytest
from django.db import connection

from people.context import build_person_context_slice, resolve_person_context
from people.directory import nearest_colleagues, resolve_person_by_channel, resolve_person_by_name
from people.identity import bootstrap_boss, bootstrap_person, identify_user
from people.models import ManagerNotes, Person, PersonEvent, WorkState
from people.writing import update_work_state
from qinghai.intake import receive_feishu_event
from tests.factories import PersonFactory

pytestmark = pytest.mark.django_db

AGENDA = ("active_concern", "watch_priority", "next_action")


def test_the_context_has_every_layer_and_only_the_dashboard_has_the_private_ones():
    lead = PersonFactory()
    person = PersonFactory(display_name="张三", report_to=lead, risks="SECRET", trust_level="low", aliases="小张\n")
    person.channel_bindings.create(channel_id="ou_SECRET")
    person.escalation_path.create(contact=lead)
    ManagerNotes.objects.create(person=person, summary="SECRET")
    update_work_state(person.pk, source="test", current_focus="支付", blockers=["等评审"])

    context = identify_user("feishu", "ou_SECRET").person_context
    assert context.identity.aliases == ("小张",)
    assert (context.org.manager_person_id, context.interaction_policy.escalation_path) == (lead.pk, (lead.pk,))
    assert resolve_person_context(lead.pk).org.direct_reports == (person.pk,)
    with pytest.raises(FrozenInstanceError):
        context.profile.risks = ""

    assert build_person_context_slice(person.pk, "dashboard") == asdict(context)
    slices = {scene: build_person_context_slice(person.pk, scene) for scene in ("notify", "chat", "concern")}
    assert slices["notify"] == {"name": "张三", "org_level": "employee", "language": "zh-hans"}
    assert (slices["chat"]["current_focus"], slices["concern"]["blockers"]) == ("支付", ("等评审",))
    assert "SECRET" not in str(slices)
    assert "trust_level" not in str(slices)


def test_a_person_holds_no_agenda_and_a_write_needs_a_source():
    person = PersonFactory()
    for name in (*AGENDA, "manager_notes"):
        with pytest.raises(ValueError, match=name):
            update_work_state(person.pk, source="test", **{name: "x"})
    with pytest.raises(ValueError, match="source"):
        update_work_state(person.pk, source="", current_focus="支付")
    assert not WorkState.objects.exists()
    for _twice in range(2):
        update_work_state(person.pk, source="test", current_focus="支付")
    assert PersonEvent.objects.get().content == {"fields": ["current_focus"]}
    columns = [field for table in (Person, WorkState, ManagerNotes) for field in table._meta.concrete_fields]
    assert {field.related_model._meta.app_label for field in columns if field.is_relation} == {"people", "auth"}
    assert not {field.name for field in columns} & set(AGENDA)


@pytest.mark.django_db(transaction=True)
def test_two_first_messages_at_once_make_one_person(feishu):
    events, start = [feishu.message_event("ou_new", "你好") for _each in range(2)], threading.Barrier(2)

    def receive(event):
        start.wait()
        try:
            receive_feishu_event(event)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(receive, events))
    assert Person.objects.get().external_ids == {"feishu": "ou_new"}


def test_a_stranger_is_nobodys_colleague_until_an_admin_binds_the_account():
    colleague = PersonFactory()
    assert [identify_user(channel, "new").person for channel in ("feishu", "feishu", "telegram")] == [None] * 3
    assert Person.objects.exclude(pk=colleague.pk).get().status == "pending"
    assert resolve_person_by_channel("feishu", "new") is None
    assert resolve_person_by_name("new") == nearest_colleagues(colleague, 10) == []
    colleague.channel_bindings.create(channel_id="new")
    assert identify_user("feishu", "new").person == Person.objects.get() == colleague


def test_bootstrapping_fills_gaps_and_keeps_what_was_entered_by_hand(settings):
    settings.QINGHAI_BOSS_NAME, settings.QINGHAI_BOSS_OPEN_ID = "周建国", "ou_boss"
    identify_user("feishu", "ou_boss")
    bootstrap_boss()
    Person.objects.update(title="董事长")
    bootstrap_person("feishu", "ou_boss", display_name="周总", title="总经理", team="总经办")
    boss = Person.objects.get()
    assert (boss.display_name, boss.org_level, boss.title, boss.team) == ("周建国", "boss", "董事长", "总经办")
    assert identify_user("feishu", "ou_boss").person == boss
