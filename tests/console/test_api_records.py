from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from facts.log import write_fact
from facts.models import Fact
from outreach.models import Message, Section
from people.models import Person
from tests.console.api_clients import api_of, ids, rows
from tests.console.helpers import clear, overdue
from tests.waiting import wait

pytestmark = pytest.mark.django_db

FACTS, CONCERNS, OUTREACH = LISTS = [f"/api/v1/{name}/" for name in ("facts", "concerns", "outreach")]
WORDS, SECRET = "接口文档还没给我", "裁员名单"


def ask_about_silence(person_id):
    person = Person.objects.get(pk=person_id)
    write_fact(Fact.Type.ABSENCE_DETECTION, source="scan", person=person, content={})
    intent = person.intents.create(kind="ask", reason="silence", about=person, urgency=1, status="sent")
    message = Message.objects.create(recipient=person, lane="ordinary", status="sent", is_private=True)
    Section.objects.create(message=message, intent=intent)


def count_queries(api, url):
    with CaptureQueriesContext(connection) as queries:
        assert api.get(url).json()["results"]
    return len(queries)


@pytest.mark.slow
def test_each_role_reads_its_part_of_one_history(world):
    ordinary = overdue(world, "T1")
    overdue(world, "T2", owner="zhao", priority="high")
    overdue(world, "T3", owner="wang", title=SECRET)
    wait(world, minutes=30)
    world.say("zhang", WORDS)
    wait(world, minutes=1)
    ask_about_silence("chen")
    root, hr = api_of(is_superuser=True), api_of(hr=True)
    assert WORDS not in str(rows(hr, FACTS))
    clear(WORDS)
    boss, lead, zhang, chen, nobody = map(api_of, ["boss", "lead", "zhang", "chen", None])

    for api, items, reads_words in [
        (root, {"T1", "T2", "T3"}, True),
        (hr, {"T1", "T2"}, True),
        (boss, {"T1", "T2", "T3"}, False),
        (lead, {"T1"}, False),
        (zhang, {"T1"}, True),
        (chen, set(), False),
        (nobody, set(), False),
    ]:
        assert set(ids(api, CONCERNS, "item")) == set(ids(api, OUTREACH, "item")) - {None} == items
        assert (None in ids(api, OUTREACH, "item")) == (api is chen)
        assert set(ids(api, FACTS, "item")) - {None} <= items
        assert (WORDS in str(rows(api, FACTS))) == reads_words
        assert "ou_zhang" not in str(rows(api, FACTS))
        assert not any(text in str(rows(api, OUTREACH)) for text in (WORDS, SECRET))
    for url in LISTS:
        seen = {row["id"]: row for row in rows(lead, url)}
        for pk in [*ids(root, url), *ids(chen, url), 10**30]:
            response = lead.get(f"{url}{pk}/")
            assert response.json() == seen[pk] if pk in seen else response.status_code == 404
        assert ids(root, f"{url}?limit=2") == ids(root, url) == sorted(ids(root, url), reverse=True)
        for api in (root, hr, boss):
            assert count_queries(api, url) == count_queries(api, f"{url}?limit=1")
        assert root.post(url).status_code == root.delete(f"{url}1/").status_code == 405
    assert [count_queries(root, url) for url in LISTS] == [3, 4, 3]

    decisions = root.get(f"{CONCERNS}{ordinary.pk}/").json()["decisions"]
    assert [each["reason"] for each in decisions] == list(ordinary.decisions.values_list("reason", flat=True))
    assert (
        decisions[0].items() >= {"action": "opened", "explanation": "It is past due, with no recent activity."}.items()
    )
    [card] = rows(zhang, OUTREACH)
    assert card.items() >= {"recipient": "zhang", "kind": "ask", "level": 1, "status": "sent"}.items()
    assert card["wording"] == Section.objects.get(pk=card["id"]).wording != ""

    tomorrow = timezone.localdate() + timedelta(days=1)
    for url, items in {
        f"{FACTS}?type=item&person=zhao": ["T2"],
        f"{FACTS}?item=T1&source=outreach_engine&before=2026-03-16T09:20": ["T1"],
        f"{FACTS}?since={tomorrow}": [],
        f"{CONCERNS}?open=false": ["T3"],
        f"{CONCERNS}?open=true&topic=overdue&department=市场部": ["T2"],
        f"{CONCERNS}?state=waiting&owner=zhang&holder=zhang&item=T1&reason=awaiting_answer&before={tomorrow}": ["T1"],
        f"{CONCERNS}?since={tomorrow}": [],
        f"{OUTREACH}?kind=ask&level=2&status=sent&department=市场部&about=zhao": ["T2"],
        f"{OUTREACH}?concern={ordinary.pk}&item=T1&recipient=zhang&before={tomorrow}": ["T1"],
        f"{OUTREACH}?since={tomorrow}": [],
    }.items():
        assert ids(root, url, "item") == items, url


def test_a_bad_query_is_refused_by_name(admin_client):
    api = api_of(is_superuser=True)
    everywhere = ["colour=red", "format=csv", "page=2", "limit=0", "limit=501", "limit=1&limit=2", "cursor="]
    dated = ["cursor=abc", f"cursor={10**30}", "since=yesterday", "before=9999-01-01", "item=a%00"]
    for url, queries in {
        "/api/v1/people/": ["status=gone", "search=", "cursor=%00"],
        FACTS: [*dated, "type=rumour"],
        CONCERNS: [*dated, "open=maybe", "state="],
        OUTREACH: [*dated, "level=4", "concern=x"],
    }.items():
        assert admin_client.get(url).status_code == 401
        for query in everywhere + queries:
            response = api.get(f"{url}?{query}")
            assert (response.status_code, list(response.json())) == (400, [query.split("=")[0]]), query
