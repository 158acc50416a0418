import json
import os
from datetime import datetime
from pathlib import Path
from unittest import mock
from uuid import uuid4

import pytest
from simple_history.utils import bulk_create_with_history

from people.models import Change, ChannelBinding, Department, Person, Policy
from sandbox.cast import open_id
from sandbox.feishu import FeishuStandIn
from sandbox.model import ScriptedModel
from sandbox.scenario import BEIJING
from sandbox.world import world_at

COMPANY = [
    ("boss", "周建国", "boss", None, None),
    ("head", "吴敏", "department_head", "boss", "研发部"),
    ("lead", "李雷", "team_lead", "head", "研发部"),
    ("chen", "陈静", "team_lead", "head", "研发部"),
    ("zhang", "张三", "employee", "lead", "研发部"),
    ("wang", "王五", "employee", "lead", "研发部"),
    ("sun", "孙悦", "department_head", "boss", "市场部"),
    ("zhao", "赵六", "employee", "sun", "市场部"),
]


# Most tests here start a process or a browser, or play many days. Elsewhere, mark a test that takes over a second.
SLOW = """
    browser faults real_model sandbox upgrades
    concerns/test_backtest.py concerns/test_foresight.py
    connectors/test_feishu_listener.py connectors/test_feishu_quota.py
    console/test_admin.py console/test_routes.py console/test_team.py
    operations/test_backups.py operations/test_retention.py
    outreach/test_brief.py
    qinghai/test_run.py qinghai/test_tls.py
    skills/office skills/providers skills/system_ops skills/test_office_machine.py skills/test_remote_log.py
"""


def pytest_itemcollected(item):
    if any(item.nodeid.startswith(f"tests/{path}") for path in SLOW.split()):
        item.add_marker("slow")


def add_company():
    """In bulk, because hundreds of tests start with it, and `world.people` would take a tenth of the suite's time."""
    departments = {name: Department.objects.get_or_create(name=name)[0] for name in ("研发部", "市场部")}
    people = [
        Person(pk=pk, display_name=name, org_level=level, report_to_id=manager, department=departments.get(department))
        for pk, name, level, manager, department in COMPANY
    ]
    bulk_create_with_history(people, Person)
    accounts = [ChannelBinding(person=person, channel_id=open_id(person.pk)) for person in people]
    bulk_create_with_history(accounts, ChannelBinding)


@pytest.fixture(scope="session", autouse=True)
def feishu_requests():
    """Keeps each request that a stand-in accepts, for tests/feishu_schemas/check.py."""
    if not (folder := os.environ.get("TEST_FEISHU_REQUESTS")):
        yield
        return
    accepted, respond = set(), FeishuStandIn.respond

    def keeping(standin, request):
        reply = respond(standin, request)
        if reply and reply.status == 200 and request.path.startswith("/open-apis/"):
            body = json.loads(request.body) if request.body.startswith(b"{") else {}
            accepted.add(json.dumps([request.method, request.path.removeprefix("/open-apis"), request.query, body]))
        return reply

    with mock.patch.object(FeishuStandIn, "respond", keeping):
        yield
    Path(folder, f"{uuid4()}.jsonl").write_text("\n".join(accepted))


@pytest.fixture
def feishu(settings, db):
    with FeishuStandIn() as standin:
        settings.FEISHU_BASE_URL = standin.base_url
        settings.FEISHU_APP_ID = standin.app_id
        settings.FEISHU_APP_SECRET = standin.app_secret
        yield standin


@pytest.fixture
def model(settings, db, monkeypatch):
    monkeypatch.setattr("connectors.llm.calls.PAUSES", (0, 0))
    with ScriptedModel() as scripted:
        settings.OPENAI_BASE_URL = scripted.base_url
        settings.OPENAI_API_KEY = "scripted-key"
        settings.QINGHAI_MODEL = "scripted"
        yield scripted


@pytest.fixture
def world(db, feishu):
    """A live company at 09:00 on Monday 16 March 2026, with no work yet."""
    with world_at(datetime(2026, 3, 16, 9, tzinfo=BEIJING), feishu) as world:
        add_company()
        Policy.objects.update_or_create(pk=1, defaults={"mode": "live"})
        Change.objects.all().delete()
        yield world
