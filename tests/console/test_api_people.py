import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from people.models import Change, ChannelBinding, ManagerNotes, Person, Policy
from tests.console.api_clients import api_of, ids, send
from tests.factories import DepartmentFactory, PersonFactory, UserFactory

pytestmark = pytest.mark.django_db

PEOPLE, ZHANG = "/api/v1/people/", "/api/v1/people/zhang/"


@pytest.fixture(autouse=True)
def company():
    boss = PersonFactory(person_id="boss", org_level="boss")
    lead = PersonFactory(
        person_id="lead", report_to=boss, title="后端 Lead", department=DepartmentFactory(name="研发部")
    )
    zhang = PersonFactory(person_id="zhang", display_name="张三", aliases="小张", report_to=lead, risks="容易拖延")
    PersonFactory(person_id="zhao", report_to=boss, status="left")
    ManagerNotes.objects.create(person=zhang, summary="需要多鼓励")
    ChannelBinding.objects.create(person=lead, channel_id="ou_lead")


@pytest.fixture
def root():
    return api_of(username="root", is_superuser=True)


def test_each_role_gets_its_people_and_only_managers_above_get_the_notes(root):
    hr, boss, lead, zhang = api_of(hr=True), api_of("boss"), api_of("lead"), api_of("zhang")

    assert ids(root, PEOPLE, "person_id") == ids(hr, PEOPLE, "person_id") == ["boss", "lead", "zhang", "zhao"]
    assert ids(lead, PEOPLE, "person_id") == ["lead", "zhang"]
    assert ids(zhang, PEOPLE, "person_id") == ["zhang"]
    assert ids(api_of(), PEOPLE) == ids(api_of("zhao"), PEOPLE) == []
    for reader in (root, boss, lead):
        person = reader.get(ZHANG).json()
        assert (person["manager_notes"]["summary"], person["profile"]["risks"]) == ("需要多鼓励", "容易拖延")
    for response in (hr.get(ZHANG), zhang.get(ZHANG), lead.get(f"{PEOPLE}lead/"), root.get(PEOPLE)):
        assert response.status_code == 200
        assert not any(word in response.text for word in ("manager_notes", "risks", "trust_level", "ou_lead"))
    hidden, missing = lead.get(f"{PEOPLE}boss/"), lead.get(f"{PEOPLE}no%00body/")
    assert (hidden.status_code, hidden.json()) == (404, missing.json())


def test_people_are_searched_filtered_and_paged_in_a_fixed_number_of_queries(root):
    for query, found in {
        "search=小张": ["zhang"],
        "search=lead 后端": ["lead"],
        "search=%25": [],
        "department=研发部": ["lead"],
        "report_to=boss&status=active": ["lead"],
        "org_level=boss": ["boss"],
        "limit=1&report_to=boss": ["lead", "zhao"],
    }.items():
        assert ids(root, f"{PEOPLE}?{query}", "person_id") == found, query
    for person in Person.objects.all():
        PersonFactory(report_to=person, department=DepartmentFactory())
    with CaptureQueriesContext(connection) as queries:
        assert len(root.get(PEOPLE).json()["results"]) == 8
    assert len(queries) == 3


def test_an_admin_adds_and_edits_a_person_and_can_put_back_what_they_got(root):
    UserFactory(username="wangwu")
    given = {
        "identity": {
            "display_name": "王五",
            "user": "wangwu",
            "external_ids": {"gitlab": "ww"},
            "channel_bindings": {"feishu": "ou_wang"},
        },
        "org": {"department": "研发部", "report_to": "lead", "escalation_path": ["zhang", "boss"]},
        "work_scope": {"collaborators": ["zhang"]},
        "working_time": {"work_hours_start": "10:00", "work_hours_end": "20:00"},
        "manager_notes": {"summary": "新人"},
    }
    created = send(root.post, PEOPLE, given)
    person = created.json()
    url = f"{PEOPLE}{person['person_id']}/"

    assert created.status_code == 201
    assert all(person[layer].items() >= fields.items() for layer, fields in given.items())
    changes = Change.objects.count()
    assert send(root.patch, url, person).json() == person
    assert Change.objects.count() == changes

    edit = {"identity": {"channel_bindings": {"telegram": "42"}}, "org": {"escalation_path": [], "report_to": None}}
    assert send(root.patch, url, edit).json() == person | {layer: person[layer] | edit[layer] for layer in edit}
    assert Change.objects.count() > changes
    assert list(send(root.post, PEOPLE, {}).json()) == ["identity"]
    assert list(send(root.post, PEOPLE, {"identity": {"display_name": "李四"}, "person_id": "li"}).json()) == [
        "person_id"
    ]


def test_a_bad_edit_is_refused_by_name_and_nothing_is_stored(root):
    api_of("lead", username="lilei")
    url = f"{PEOPLE}boss/"
    before = root.get(url).json()
    for layer, name, value, cause in [
        ("org", "report_to", "zhang", "circle"),
        ("org", "report_to", "boss", "circle"),
        ("org", "delegate", "boss", "own delegate"),
        ("org", "department", "没有", "没有"),
        ("org", "escalation_path", ["boss"], "own escalation path"),
        ("org", "escalation_path", ["lead", "lead"], "already exists"),
        ("org", "escalation_path", ["nobody"], "Nobody has"),
        ("org", "salary", 1, "Unknown field"),
        ("identity", "display_name", "", "blank"),
        ("identity", "display_name", "a\0", "NUL"),
        ("identity", "user", "lilei", "already exists"),
        ("identity", "external_ids", {"\ud800": "a"}, "surrogate"),
        ("identity", "external_ids", {"a": {}}, "nested"),
        ("identity", "channel_bindings", {"feishu": "ou_lead"}, "already exists"),
        ("identity", "channel_bindings", {"email": "a"}, "not a valid choice"),
        ("work_scope", "collaborators", "zhang", "list"),
        ("work_scope", "collaborators", [None], "valid string"),
        ("working_time", "timezone", "Mars/Base", "not a time zone"),
        ("interaction_policy", "reply_timeout_hours", "nan", "valid number"),
        ("interaction_policy", "max_proactive_contacts_per_day", 10**30, "less than"),
    ]:
        response = send(root.patch, url, {"profile": {"strengths": "果断"}, layer: {name: value}})
        assert response.status_code == 400, value
        assert cause in str(response.json()[layer][name])
    for body, name in [
        ({"org": None}, "org"),
        ({"manager_notes": "text"}, "manager_notes"),
        ({"person_id": "other"}, "person_id"),
        ({"working_time": {"work_hours_start": "09:00"}}, "non_field_errors"),
        ([], "non_field_errors"),
    ]:
        assert list(send(root.patch, url, body).json()) == [name]
    assert root.get(url).json() == before


def test_a_manager_edits_three_layers_of_those_under_them_and_nothing_else():
    lead, hr = api_of("lead", username="lilei"), api_of(hr=True)
    edit = {
        "profile": {"trust_level": "high"},
        "interaction_policy": {"tone_hint": "简短"},
        "manager_notes": {"summary": "进步很大"},
    }
    refused = send(lead.patch, ZHANG, edit | {"org": {"org_level": "boss"}, "identity": {"user": "lilei"}})

    assert refused.status_code == 403
    assert {layer: list(faults) for layer, faults in refused.json().items()} == {
        "org": ["org_level"],
        "identity": ["user"],
    }
    assert send(lead.patch, ZHANG, {"profile": {"org_level": "boss"}}).json() == {
        "profile": {"org_level": ["Unknown field."]}
    }
    assert send(lead.patch, ZHANG, []).status_code == 400
    assert [send(lead.patch, f"{PEOPLE}{each}/", edit).status_code for each in ("lead", "boss")] == [403, 404]
    assert [send(each.patch, ZHANG, edit).status_code for each in (hr, api_of("zhang"))] == [403, 403]
    assert send(lead.post, PEOPLE, {"identity": {"display_name": "王五"}}).status_code == 403
    assert Person.objects.get(pk="zhang").trust_level == "normal"

    person = send(lead.patch, ZHANG, edit).json()
    assert all(person[layer].items() >= fields.items() for layer, fields in edit.items())
    assert person["manager_notes"]["updated_by"] == "lilei"


def test_a_token_made_for_a_user_works_until_they_are_switched_off(capsys):
    user = UserFactory()
    Person.objects.filter(pk="zhang").update(user=user)
    call_command("drf_create_token", user.username)
    api = Client(headers={"Authorization": f"Token {capsys.readouterr().out.split()[2]}"})

    assert api.get(ZHANG).status_code == 200
    user.is_active = False
    user.save()
    assert api.get(ZHANG).status_code == 401


def test_edits_are_kept_in_the_history_under_the_tokens_user(root):
    lead = api_of("lead", username="lilei")
    # A browser's session may come along with the token, and must not take the credit.
    lead.force_login(UserFactory())
    send(lead.patch, ZHANG, {"profile": {"strengths": "细心"}, "manager_notes": {"summary": "进步很大"}})
    added = send(root.post, PEOPLE, {"identity": {"display_name": "王五", "channel_bindings": {"feishu": "ou_wang"}}})
    send(root.patch, "/api/v1/policy/", {"mode": "live"})

    for history, editor in [
        (Person.history.filter(person_id="zhang"), "lilei"),
        (ManagerNotes.history, "lilei"),
        (Person.history.filter(person_id=added.json()["person_id"]), "root"),
        (ChannelBinding.history, "root"),
        (Policy.history, "root"),
    ]:
        assert history.latest().history_user.username == editor
