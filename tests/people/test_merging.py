import pytest
from django.utils import translation

from facts.models import Fact
from people.context import resolve_person_context
from people.identity import ensure_person, identify_user
from people.merging import CannotMerge, merge_people
from people.models import ManagerNotes, Person
from tests.factories import PersonFactory, UserFactory
from tests.story import TITLE, asked, at, concern, sent


@pytest.fixture(autouse=True)
def in_english(settings, db):
    settings.LANGUAGE_CODE = "en"
    with translation.override("en"):
        yield


def test_an_open_concern_carries_on_with_the_kept_record(world):
    asked(world)
    kept = PersonFactory(person_id="kept", display_name="张叁", title="工程师", delegate_id="zhang", user=UserFactory())
    kept.channel_bindings.create(channel="telegram", channel_id="42")
    Person.objects.get(pk="zhang").collaborators.add("wang", "kept")
    for position, contact in enumerate(["zhang", "kept"]):
        Person.objects.get(pk="zhao").escalation_path.create(position=position, contact_id=contact)
    for person, summary in [("kept", "细心"), ("zhang", "可靠")]:
        ManagerNotes.objects.create(person_id=person, summary=summary)
    facts = Fact.objects.filter(person="zhang").count()

    assert merge_people("kept", "zhang", by="root").delegate is None

    context = resolve_person_context("kept")
    assert not Person.objects.filter(pk="zhang").exists()
    assert (context.identity.aliases, context.org.title, context.org.manager_person_id) == (("张三",), "工程师", "lead")
    assert [binding.channel_id for binding in context.channel_bindings] == ["ou_zhang", "42"]
    assert (context.manager_notes.summary, context.work_scope.collaborators) == ("细心\n可靠", ("wang",))
    assert context.work_state.active_items == (TITLE,)
    assert resolve_person_context("zhao").interaction_policy.escalation_path == ("kept",)
    assert Fact.objects.filter(person="kept").count() == facts
    world.run_until(at("17 11:00"))
    assert [line.split()[2] for line in sent(world)] == ["ask", "remind", "escalate"]
    assert (concern().owner_id, concern().is_open) == ("kept", True)


def test_what_cannot_be_merged_is_refused_with_the_reason():
    def refused(kept, duplicate, reason):
        with pytest.raises(CannotMerge, match=reason):
            merge_people(kept.pk, duplicate.pk, by="root")
        assert Person.objects.filter(pk=duplicate.pk).exists()

    one, other, top, locked, noted = PersonFactory.create_batch(5)
    one.channel_bindings.create(channel_id="ou_one")
    other.channel_bindings.create(channel_id="ou_other")
    refused(one, other, "different Feishu accounts")
    refused(one, ensure_person("feishu", "ou_new"), "different Feishu accounts")
    refused(one, one, "two different records")
    refused(PersonFactory(status="left"), one, "not active")
    refused(PersonFactory(user=UserFactory()), PersonFactory(user=UserFactory()), "console login")
    bottom = PersonFactory(report_to=PersonFactory(report_to=top))
    refused(top, bottom, "circle")
    refused(bottom, top, "circle")
    ManagerNotes.objects.create(person=locked, summary="原话", do_not_overwrite=True)
    ManagerNotes.objects.create(person=noted, summary="别的")
    refused(locked, noted, "Only people may edit")
    assert ManagerNotes.objects.get(person=locked).summary == "原话"


def test_the_login_and_the_manager_move_to_a_record_that_reported_to_its_duplicate():
    duplicate = PersonFactory(report_to=PersonFactory(), user=UserFactory())
    kept = merge_people(PersonFactory(report_to=duplicate).pk, duplicate.pk, by="root")
    assert (kept.report_to, kept.user) == (duplicate.report_to, duplicate.user)


def test_an_admin_merges_a_stranger_after_seeing_both(admin_client):
    kept, stranger = PersonFactory(), ensure_person("feishu", "ou_new")
    page = f"/admin/people/person/{stranger.pk}/merge/"
    assert "two different records" in admin_client.post(page, {"into": stranger.pk}).text
    assert admin_client.get(page, {"into": kept.pk}).context["pair"] == [kept, stranger]
    assert identify_user("feishu", "ou_new").person is None
    assert admin_client.post(page, {"into": kept.pk}).url == f"/admin/people/person/{kept.pk}/change/"
    assert identify_user("feishu", "ou_new").person == Person.objects.get() == kept


def test_a_default_of_the_kept_record_is_a_value_and_only_blanks_are_filled():
    settings = {
        "org_level": "team_lead",
        "allow_proactive_ping": False,
        "skill_role": "admin",
        "language": "en",
        "timezone": "Asia/Tokyo",
        "is_key_person": True,
        "max_proactive_contacts_per_day": 1,
    }
    kept, duplicate = PersonFactory(title=""), PersonFactory(title="工程师", **settings)
    before = Person.objects.values(*settings).get(pk=kept.pk)

    assert merge_people(kept.pk, duplicate.pk, by="root").title == "工程师"
    assert Person.objects.values(*settings).get(pk=kept.pk) == before
