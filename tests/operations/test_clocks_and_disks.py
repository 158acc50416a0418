import shutil
import threading
import time
from datetime import datetime, timedelta
from email.utils import formatdate

import pytest
import time_machine
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from rest_framework.authtoken.models import Token

from concerns.models import Intent
from facts.log import write_fact
from facts.models import Fact, InboxEntry, Source
from operations import checkup, stuck
from operations.clock import recover_from_setback
from operations.models import Finding
from outreach.models import Answer, Message
from qinghai import parts
from qinghai.celery import app
from sandbox.feishu import record
from sandbox.loopback import QuietHandler
from stages.heartbeats import beat
from tests.operations.test_doctor import doctor, migrated  # noqa: F401
from tests.story import asked, at, escalated
from tests.waiting import eventually


@pytest.fixture(params=[timedelta(days=1), timedelta(days=-1)], ids=["ahead", "behind"])
def skewed(request, world, monkeypatch):
    """Feishu's clock is a day from ours, in all that it says."""

    class Theirs(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) - request.param

    monkeypatch.setattr(record, "datetime", Theirs)
    monkeypatch.setattr(QuietHandler, "date_time_string", lambda _: formatdate(record.now().timestamp(), usegmt=True))
    return world


def test_with_the_clocks_a_day_apart_every_wait_is_as_long_as_ever(skewed):
    escalated(skewed)
    steps = Intent.objects.order_by("pk").values_list("kind", "sent_at")
    assert list(steps) == [("ask", at("16 12:10")), ("remind", at("16 16:20")), ("escalate", at("17 10:30"))]


def test_with_the_clocks_a_day_apart_a_reply_is_heard_and_the_admin_is_warned(skewed, admin_client):
    asked(skewed)
    skewed.say("zhang", "在弄了")
    assert Answer.objects.get().given_at == at("16 13:00")
    assert Message.objects.get(lane="reply").status == "sent"
    assert "1440" in admin_client.get(reverse("health")).context["skew_warning"]
    assert any("1440 min" in each and "NTP" in each for each in doctor()[0])
    assert stuck.QUESTIONS[Finding.Kind.WRONG_CLOCK]()


@pytest.mark.slow
def test_after_a_setback_what_was_under_way_goes_on_at_once(world):
    Source.objects.create(name="支付", kind="task_list", address=world.feishu.tasks.add_list("支付"))
    world.run_until(at("17 09:00"))
    beat("scheduler")
    news = write_fact(Fact.Type.ACTIVITY, source="test", content={})
    with time_machine.travel(at("16 09:00").timestamp(), tick=False):
        assert next(each for each in checkup.pulses() if each.last).has_gap
        recover_from_setback()
        world.settle()
        assert not InboxEntry.objects.filter(fact=news).exists()
        assert Source.objects.get().last_success_at == at("16 09:00")


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_the_scheduler_goes_on_when_the_clock_is_set_back(monkeypatch):
    ticks, part = [], parts.scheduler()
    monkeypatch.setitem(app.conf, "CELERY_BEAT_SCHEDULE", {"sweep": {"task": "qinghai.sweep", "schedule": 0.2}})
    monkeypatch.setattr(parts.DatabaseScheduler, "apply_entry", lambda *_, **__: ticks.append(timezone.now()))
    running = threading.Thread(target=lambda: (part.run(), connection.close()))
    with time_machine.travel(time.time() + 24 * 3600) as clock:
        running.start()
        try:
            first = eventually(lambda: ticks)[0]
            clock.shift(timedelta(days=-1))
            eventually(lambda: ticks[-1] < first)
        finally:
            part.finish()
            running.join()


@pytest.fixture
def failing_writes(db):
    def refuse(execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE")):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    return connection.execute_wrapper(refuse)


def test_when_nothing_can_be_stored_probe_doctor_api_and_pages_say_so(world, admin_user, failing_writes):
    client = Client(
        raise_request_exception=False, headers={"Authorization": f"Token {Token.objects.create(user=admin_user)}"}
    )
    client.force_login(admin_user)
    with failing_writes:
        probe, ([fault], printed) = client.get("/healthz"), doctor()
        put = client.put("/api/v1/items/T1/", {"title": "方案", "owner": "zhang"}, "application/json")
        page = client.post(reverse("admin:people_department_add"), {"name": "法务部"})
    assert (probe.status_code, put.status_code, page.status_code) == (503, 503, 503)
    assert all("disk is full" in each for each in (probe.json()["status"], put.json()["detail"], fault))
    assert "Feishu" not in printed
    assert "磁盘" in page.text
    assert client.get("/healthz").status_code == 200


@pytest.mark.parametrize(("free", "status"), [(0, 503), (50_000_000, 200)])
def test_a_disk_that_is_filling_is_reported_before_a_write_fails(world, admin_client, monkeypatch, free, status):
    usage = shutil.disk_usage("/")._replace(free=free)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert admin_client.get("/healthz").status_code == status
    assert admin_client.get(reverse("health")).context["low_space_warning"]
    assert stuck.QUESTIONS[Finding.Kind.LOW_DISK]()
