from datetime import UTC, date, datetime, time, timedelta

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone

from console.api.serializers import save_item, save_policy
from facts.models import Fact, WorkItem
from people.models import Policy
from tests.console.api_clients import client_of, send
from tests.factories import DepartmentFactory, PersonFactory, UserFactory, WorkItemFactory

pytestmark = pytest.mark.django_db

ITEM, POLICY = "/api/v1/items/T1/", "/api/v1/policy/"
TASK = {"title": "季度报告", "owner": "zhang"}


@pytest.fixture
def api():
    PersonFactory(person_id="zhang")
    return client_of(UserFactory(username="jira", is_superuser=True))


def test_an_item_is_created_and_then_changed_field_by_field(api):
    assert send(api.put, ITEM, TASK | {"priority": "high"}).status_code == 201
    changed = send(api.put, ITEM, {"state": "done"})

    assert changed.status_code == 200
    assert changed.json().items() >= (TASK | {"id": "T1", "priority": "high", "state": "done"}).items()
    assert (Fact.objects.last().source, Fact.objects.last().content) == ("api:jira", {"state": "done"})


def test_an_items_background_is_news_but_no_new_revision(api):
    send(api.put, ITEM, TASK | {"stage": "waiting"})
    background = {"project": "星河", "note": "给董事会", "depends_on": ["T1", "unknown"], "stage": ""}

    shown = send(api.put, ITEM, background).json()

    assert shown.items() >= background.items()
    assert shown["resumed_at"]
    assert (WorkItem.objects.get().revision, Fact.objects.last().content) == (1, background)


@pytest.mark.parametrize(
    ("due", "shown"),
    [
        ("2026-03-16T10:00:00Z", "2026-03-16T18:00:00+08:00"),
        ("2026-03-16 18:00", "2026-03-16T18:00:00+08:00"),
        ("2026-03-17", "2026-03-17"),
        (None, None),
    ],
)
@pytest.mark.parametrize("before", ["2026-01-05", "2026-01-05T09:00"])
def test_a_due_date_replaces_the_one_before_and_can_be_put_back(api, before, due, shown):
    send(api.put, ITEM, TASK | {"due": before})
    send(api.put, ITEM, {"due": due})
    item = api.get(ITEM).json()

    assert item["due"] == shown
    assert send(api.put, ITEM, item).json() == item
    assert Fact.objects.count() == 2


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"title": "x"}, "owner"),
        ({"owner": "zhang"}, "title"),
        (TASK | {"owner": None}, "needs an owner"),
        (TASK | {"owner": "nobody"}, "Nobody has the person_id"),
        (TASK | {"owner": ["zhang"]}, "owner"),
        (TASK | {"owner": "a\0"}, "NUL"),
        (TASK | {"deadline": "2026-03-16"}, "deadline"),
        (TASK | {"\ud800": 1}, "Unknown field"),
        (TASK | {"depends_on": "T2"}, "depends_on"),
        (TASK | {"depends_on": ["T2"] * 101}, "100"),
        (TASK | {"note": "长" * 2001}, "2000"),
        (TASK | {"stage": "stuck"}, "stage"),
        (TASK | {"id": "T2"}, "differs"),
        (TASK | {"due": "2026-02-30"}, "Not a real date"),
        (TASK | {"due": 20260316}, "Not a real date"),
        (TASK | {"due": "0001-01-01T00:00:00+08:00"}, "year"),
        (TASK | {"due": "9999-12-31"}, "year"),
        (TASK | {"waiting_since": "2099-01-01T00:00"}, "future"),
        (TASK | {"confidence": float("nan")}, "NaN"),
        (TASK | {"confidence": "nan"}, "confidence"),
        (TASK | {"confidence": 10**400}, "confidence"),
        (TASK | {"confidence": 1.5}, "confidence"),
        (TASK | {"title": " "}, "blank"),
        (TASK | {"title": "长" * 501}, "500"),
        (TASK | {"title": {"zh": "x"}}, "nested"),
        (TASK | {"priority": "\ud800"}, "surrogate"),
        (TASK | {"priority": "urgent"}, "not a valid choice"),
        (TASK | {"url": "javascript:alert(1)"}, "url"),
        (TASK | {"url": "ftp://example.com/a"}, "url"),
        ([TASK], "JSON object"),
        (None, "JSON object"),
        (b"{", "not valid JSON"),
        (b'{"title": "\xff"}', "UTF-8"),
        pytest.param(b"[" * 50_000, "nested too deeply", id="deep"),
        (TASK | {"title": "x" * 3_000_000}, "too large"),
    ],
)
def test_a_bad_item_is_refused_by_name_and_nothing_is_stored(api, body, cause):
    response = send(api.put, ITEM, body)

    assert response.status_code in (400, 413)
    assert cause in str(response.json())
    assert not WorkItem.objects.exists()
    assert not Fact.objects.exists()


@pytest.mark.parametrize("item_id", ["a b", "a/b", "a%00", "x" * 201])
def test_a_bad_id_is_refused(api, item_id):
    for response in (send(api.put, f"/api/v1/items/{item_id}/", TASK), api.get(f"/api/v1/items/{item_id}/")):
        assert (response.status_code, list(response.json())) == (400, ["id"])


def test_a_write_with_no_trailing_slash_is_refused_and_a_read_is_redirected(api):
    response = send(api.put, "/api/v1/items/T1", TASK)

    assert response.status_code == 404
    assert "trailing slash" in response.json()["detail"]
    assert api.get("/api/v1/items?page=1").url == "/api/v1/items/?page=1"
    assert "no such address" in api.get("/api/v2/items/").json()["detail"]


def test_a_form_is_not_taken_for_json(api):
    assert api.put(ITEM, "title=x", content_type="application/x-www-form-urlencoded").status_code == 415


@pytest.mark.parametrize("url", ["/api/v1/items/", ITEM, f"{ITEM}activity/", POLICY])
def test_only_an_admins_token_is_let_in(admin_client, url):
    assert admin_client.get(url).json() == {"detail": "Authentication credentials were not provided."}
    assert Client(headers={"Authorization": "Token wrong"}).get(url).status_code == 401
    assert client_of(UserFactory(is_staff=True)).get(url).status_code == 403


def test_the_list_is_paged(api, django_assert_num_queries):
    WorkItemFactory.create_batch(101, owner=PersonFactory())
    with django_assert_num_queries(3):
        first = api.get("/api/v1/items/").json()
    second = api.get(first["next"]).json()

    assert len({item["id"] for item in first["results"] + second["results"]}) == 101
    assert (list(second), second["next"]) == (["results", "next"], None)


def test_activity_is_recorded_but_not_ahead_of_time(api):
    url, earlier = f"{ITEM}activity/", timezone.now() - timedelta(hours=1)
    assert send(api.post, url, {"person": "zhang"}).status_code == 404
    send(api.put, ITEM, TASK)

    assert send(api.post, url, {"person": "zhang", "at": earlier.isoformat()}).status_code == 201
    tomorrow = send(api.post, url, {"person": "zhang", "at": (earlier + timedelta(days=1)).isoformat()})
    assert tomorrow.json() == {"at": ["This time is in the future."]}
    assert WorkItem.objects.get().last_activity_at == earlier

    assert send(api.post, url, {"person": "zhang"}).status_code == 201
    assert WorkItem.objects.get().last_activity_at > earlier


def test_the_policy_is_changed_in_part_and_can_be_sent_back_whole(api):
    DepartmentFactory(name="研发部")
    changes = {
        "mode": "live",
        "work_hours_start": "08:30",
        "lunch_break": ["12:00", "13:00"],
        "live_departments": ["研发部"],
        "sensitive_recipient": "zhang",
        "reply_timeout_hours": 0.5,
    }
    before = api.get(POLICY).json()

    assert send(api.patch, POLICY, changes).json() == api.get(POLICY).json() == before | changes
    assert send(api.patch, POLICY, before).json() == before


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"daily_limit": 3}, "daily_limit"),
        ({"daily_outreach_limit": 0}, "daily_outreach_limit"),
        ({"daily_outreach_limit": 10**30}, "daily_outreach_limit"),
        ({"reply_timeout_hours": "NaN"}, "reply_timeout_hours"),
        ({"work_hours_end": 1140}, "in quotes"),
        ({"lunch_break": ["13:00", "12:00"]}, "lunch break"),
        ({"lunch_break": ["12:00"]}, "lunch_break"),
        ({"live_departments": ["没有这个部门"]}, "没有这个部门"),
        ({"sensitive_phrases": [" "]}, "sensitive_phrases"),
        ({"sensitive_phrases": "辞退"}, "sensitive_phrases"),
    ],
)
def test_a_bad_setting_changes_none(api, body, cause):
    before = api.get(POLICY).json()
    response = send(api.patch, POLICY, {"mode": "live"} | body)

    assert response.status_code == 400
    assert cause in str(response.json())
    assert api.get(POLICY).json() == before


def test_values_may_come_typed_from_yaml(api):
    assert save_item("T1", TASK | {"due": date(2026, 3, 16)}, source="test")[0].due_on == date(2026, 3, 16)
    item, _ = save_item("T1", {"due": datetime.fromisoformat("2026-03-16 18:00")}, source="test")
    save_policy({"lunch_break": "12:00-13:30"})

    assert item.due == datetime(2026, 3, 16, 10, tzinfo=UTC)
    assert Policy.current().lunch_break_end == time(13, 30)


def test_healthz_needs_no_login_and_follows_the_database(client):
    def refuse(*args):
        raise OperationalError("no such table")

    assert client.get("/healthz").status_code == 200
    with connection.execute_wrapper(refuse):
        assert client.get("/healthz").status_code == 503
