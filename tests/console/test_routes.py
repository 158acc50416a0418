import io
import re
import zipfile

import pytest
from django.apps import apps
from django.contrib.auth import get_user
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django_celery_beat.models import IntervalSchedule, PeriodicTask
from rest_framework.authtoken.models import Token

from concerns.models import Concern
from connectors.models import ModelCall
from facts.models import Fact, InboxEntry, Source
from facts.models.awareness import MeetingNote, TierCount
from facts.models.gitlab import GitLabUser
from outreach.models import Message, TeamHold
from people.models import CalendarDay, Leave
from skills.models import Memory
from skills.models.machines import Machine
from skills.models.office import DataSource
from skills.models.schedules import Schedule
from skills.store import listings
from tests.console.helpers import clear
from tests.console.routes import ROUTES
from tests.factories import UserFactory
from tests.skills.chatting import allow
from tests.skills.zips import SKILL, zipped
from tests.story import at, change, concern, overdue

READERS = {
    "secret-note": {"manager", "admin"},
    "secret-words": {"employee", "hr", "admin"},
    "secret-unread": {"employee", "admin"},
    "secret-request": {"employee", "admin"},
    "secret-source": {"admin"},
    "secret-title": {"admin"},
    "secret-password": set(),
    "secret-wellbeing": {"employee"},
}


def patterns(resolver, prefix=""):
    for each in resolver.url_patterns:
        pattern = prefix + re.sub(r"\(\?P(<\w+>)[^)]*\)|[$^]", r"\1", str(each.pattern))
        yield from patterns(each, pattern) if isinstance(each, URLResolver) else [pattern]


@pytest.fixture
def rows(world):
    """Plants each secret by playing it out, and returns the ids that the routes' placeholders stand for."""
    change(world, "zhang", manager_notes={"summary": "secret-note"})
    overdue(world, due="2026-04-30")
    for day in (16, 17, 18):
        world.run_until(at(f"{day} 09:30"))
        world.activity("zhang")
    world.policy(silence_hours=1)
    world.run_until(at("18 12:00"))
    world.say("zhang", "secret-wellbeing")
    world.policy(notice_silence=False)
    world.run_until(at("18 13:00"))
    world.item("T2", title="季度报告", owner="zhang", due="2026-03-12")
    world.item("T3", title="裁员 secret-title", owner="wang", due="2026-03-12")
    world.run_until(at("18 13:30"))
    question = Message.objects.filter(sections__intent__concern=concern("T2")).first()
    world.say("zhang", "secret-words")
    clear("secret-words")
    world.say("zhang", "secret-unread")
    world.item("T4", title="调薪 secret-title", owner="zhang", due="2026-03-12")
    change(world, "wang", status="left")

    allow(world, "zhang")
    world.say("zhang", "/schedule 每天 10 点 /schedules secret-request")
    upload = listings.upload(UserFactory(), "skill.zip", zipped(SKILL | {"notes.txt": "secret-source"}))

    words = Fact.objects.get(content__text="secret-words")
    InboxEntry.objects.create(fact=words)
    CalendarDay.objects.create(day="2026-03-21")
    Source.objects.create(name="研发群", kind="chat", address="oc_dev")
    Machine.server()
    DataSource.objects.create(name="ERP", host="erp", password="secret-password").reports.create(name="销售报表")
    GitLabUser.objects.create(username="zhang")
    MeetingNote.objects.create(name="周会", held_at=at("16 10:00"), text="周五前提交方案")
    TierCount.objects.get_or_create(day="2026-03-16")
    ModelCall.objects.create(purpose="write", duration=at("16 10:01") - at("16 10:00"))
    PeriodicTask.objects.create(name="scan", interval=IntervalSchedule.objects.create(every=5, period="seconds"))
    leave = Leave.objects.create(
        person_id="zhang", starts_at=at("25 00:00"), ends_at=at("26 00:00"), is_self_entered=True
    )
    return {
        **dict.fromkeys(["person_id", "people/person"], "zhang"),
        **dict.fromkeys(["item_id", "facts/workitem"], "T2"),
        **dict.fromkeys(["concern_id", "concerns/concern"], concern("T2").pk),
        **dict.fromkeys(["fact_id", "facts/fact"], words.pk),
        **dict.fromkeys(["message_id", "outreach/message"], question.pk),
        "outreach_id": question.sections.first().pk,
        "concerns/decision": concern("T2").decisions.first().pk,
        "hold_id": TeamHold.objects.create(manager_id="lead", until=at("30 09:00")).pk,
        "source_id": Source.objects.first().pk,
        "leave_id": leave.pk,
        "memory_id": Memory.objects.create(person_id="zhang", text="secret-request").pk,
        "schedule_id": Schedule.objects.get().pk,
        "name": "schedule",
        "listing_id": upload.listing_id,
        "version_id": upload.pk,
        "file_id": upload.files.get(path="notes.txt").pk,
    }


@pytest.fixture
def visit(login, hr, admin, settings, rows):
    """Makes one request as a role, with both its session and its token, and undoes whatever that did."""
    settings.FEISHU_REDIRECT_URI = "http://testserver/login/feishu/done/"
    clients = {"employee": login("zhang"), "manager": login("lead"), "other manager": login("sun")}
    credentials = {"anonymous": {"Cookie": ""}} | {
        role: {
            "Cookie": f"sessionid={client.session.session_key}",
            "Authorization": f"Token {Token.objects.create(user=get_user(client))}",
        }
        for role, client in (clients | {"hr": hr, "admin": admin}).items()
    }
    client = Client()

    def visit(role, method, address):
        with transaction.atomic():
            response = getattr(client, method)(address, headers=credentials[role])
            while is_passed_on(address, response):
                address = response.url
                response = client.get(address, headers=credentials[role])
            transaction.set_rollback(True)
        return response

    visit.roles = list(credentials)
    return visit


def is_passed_on(address, response):
    """The admin redirects from an old form of a row's address, and from the policy's list, before it checks."""
    return response.status_code == 302 and response.url.startswith(address) and response.url.endswith("/change/")


def address_of(pattern, rows):
    def filled(placeholder):
        if placeholder[1] not in ("id", "object_id"):
            return str(rows[placeholder[1]])
        app, model = pattern.split("/")[1:3]
        row = apps.get_model(app, model).objects.first()
        return str(rows.get(f"{app}/{model}", row.pk))

    return "/" + re.sub(r"<(?:\w+:)?(\w+)>", filled, ROUTES[pattern].address or pattern)


def got_in(address, response):
    # The admin answers for a row that one may not see by going back to its front page.
    turned_away = ["/login/", "/admin/login/", *(["/admin/"] if address.startswith("/admin/") else [])]
    return response.status_code not in (401, 403, 404) and response.get("Location", "").split("?")[0] not in turned_away


def content_of(response):
    content = response.getvalue()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as workbook:
            content = b"".join(map(workbook.read, workbook.namelist()))
    return content.decode()


def test_every_route_is_known():
    assert set(patterns(get_resolver())) == set(ROUTES)


def test_each_role_gets_in_where_it_should_and_reads_no_secret_of_another(visit, rows):
    visits = [(route.method, address_of(pattern, rows), route.allowed) for pattern, route in ROUTES.items()]
    for hidden in Concern.objects.filter(item__in=["T3", "silence:zhang"]):
        allowed = {"admin"} if hidden.item_id == "T3" else {"employee"}
        visits += [("get", f"/{page}/{hidden.pk}/", allowed) for page in ("outreach", "api/v1/concerns")]
    wellbeing = Fact.objects.get(content__text="secret-wellbeing").pk
    visits += [("get", f"/api/v1/facts/{wellbeing}/", {"employee"}), ("get", f"/admin/facts/fact/{wellbeing}/", set())]
    wrong, readers, leaks = [], {secret: set() for secret in READERS}, []

    for method, address, allowed in visits:
        for role in visit.roles:
            response = visit(role, method, address)
            if got_in(address, response) != (role in allowed) or response.status_code == 500:
                wrong.append((address, role, response.status_code))
            content = content_of(response)
            for secret in filter(content.__contains__, READERS):
                readers[secret].add(role)
                leaks += [] if role in READERS[secret] else [(secret, role, address)]

    assert (wrong, leaks) == ([], [])
    assert readers == READERS
