import io
import re
import socket
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from connectors.feishu.calls import CALLS
from connectors.feishu.scopes import ESSENTIAL, feature_called
from facts.models import Source
from operations.doctor import card
from outreach.models import Message
from people.models import Person, Policy
from sandbox.feishu.long_connection import LongConnection
from sandbox.model import calls, rejected
from stages.heartbeats import beat
from tests.factories import UserFactory
from tests.story import cards


def doctor(*arguments):
    """Each fault with its remedy, and all that was printed. The exit status must agree."""
    printed, has_failed = io.StringIO(), False
    try:
        call_command("doctor", *arguments, stdout=printed)
    except CommandError:
        has_failed = True
    lines = printed.getvalue().splitlines()
    faults = [line + lines[at + 1] for at, line in enumerate(lines) if line.startswith("FAULT")]
    assert has_failed == bool(faults)
    assert all("->" in each for each in faults)
    return faults, printed.getvalue()


@pytest.fixture(autouse=True)
def migrated(monkeypatch):
    """Migrating takes longer than all the checks. The test of an empty install does it."""
    monkeypatch.setattr("qinghai.management.commands.doctor.prepare_database", lambda: None)


@pytest.fixture
def healthy(world):
    world.feishu.grant(*ESSENTIAL.scopes)
    UserFactory(is_superuser=True, is_staff=True)
    for part in ("scheduler", "scan", "listener"):
        beat(part)
    return world


def test_an_empty_install_is_told_what_to_do_and_nothing_is_contacted(db, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It contacted a service."))
    faults, printed = doctor()
    assert {each[6:17].strip() for each in faults} >= {"Feishu", "Parts", "Console", "Org chart"}
    assert "qinghai setup" in faults[0]
    assert "The check failed" not in printed


def test_a_test_card_goes_out_and_its_press_comes_back(healthy, model, monkeypatch):
    model.script, toasts = (lambda request: {"ready": True}), []
    [fault], _ = doctor("--card", "张三", "--wait", "0")
    assert "card.action.trigger" in fault
    monkeypatch.setattr(card.time, "sleep", lambda seconds: toasts.append(healthy.tap("zhang", "已收到")))
    faults, printed = doctor("--card", "张三")
    assert (faults, toasts, len(cards(healthy, "zhang"))) == ([], ["测试成功。"], 2)
    assert "scripted answers" in printed


def test_each_fault_is_named_with_its_remedy(healthy, settings, time_machine):
    time_machine.move_to(datetime(2090, 12, 5, tzinfo=UTC).timestamp())
    beat("listener", False, "Feishu refused the connection")
    settings.REDIS_URL, settings.QINGHAI_MODEL, settings.QINGHAI_MODEL_SECONDS = "redis://:hunter22@127.0.0.1:9", "m", 1
    Source.objects.create(kind="task_list", address="list")
    healthy.feishu.grant("task:task:write")
    healthy.feishu.grant("task:comment:read", status=2)
    healthy.feishu.grant("task:tasklist:read", kind="user")
    Person.objects.filter(pk="boss").update(report_to="head")
    Policy.objects.update(sensitive_recipient=Person.objects.create(display_name="人事"))
    faults, printed = doctor("--card", "nobody")
    expected = [
        *("REDIS_URL", "scopes task:tasklist:read, task:comment:read.", "OPENAI_BASE_URL", "refused the connection"),
        *("Scheduler: last seen", "Scan: last seen", "circle", "人事, who has no account", "2090", "2091", "nobody"),
    ]
    assert len(faults) == len(expected)
    assert [each for each, fault in zip(expected, faults, strict=True) if each not in fault] == []
    assert "hunter22" not in printed


def test_a_wrong_secret_is_named(healthy, settings):
    settings.FEISHU_APP_SECRET = "not-the-secret"
    [fault], _ = doctor()
    assert "FEISHU_APP_SECRET" in fault


def capable(request, context=10**6, replays=True):
    """A model that does all that the doctor asks, within its limits."""
    last = request.body["messages"][-1]
    if last["role"] == "tool":
        return f"It is locker {last['content']}." if replays else rejected("reasoning_content is missing")
    if "tools" in request.body:
        return calls(("look_up_locker", {"name": "Zhang San"}))
    number = re.search(r"\d{3}|$", request.user[-context:])[0]
    return {"ready": True} if request.user == "Ready?" else {"number": int(number or 0)}


@pytest.mark.parametrize(
    ("script", "line"),
    [
        (capable, "ok    Model      It calls a tool and uses the result."),
        (capable, "ok    Model      It reads a prompt of 9,000 tokens whole."),
        (partial(capable, context=16_000), "note  Model      Its context may be short"),
        (partial(capable, replays=False), "FAULT Model      A tool loop failed"),
        (lambda request: {"ready": True}, "need a model that calls tools"),
    ],
)
def test_the_model_is_tried_at_a_tool_loop_and_a_long_prompt(healthy, model, script, line):
    model.script = script
    assert line in doctor()[1]


@pytest.mark.parametrize(("connected", "is_warned"), [(1, False), (2, True)])
def test_another_client_on_the_long_connection_is_warned_of(healthy, monkeypatch, connected, is_warned):
    monkeypatch.setattr(LongConnection, "client_count", connected)
    assert ("Other clients on the app's long connection: 1." in doctor()[1]) == is_warned


@pytest.fixture
def pauses(world, monkeypatch):
    """They pass on the world's clock, by which the stand-in counts its rates."""
    monkeypatch.setattr(card.time, "sleep", lambda seconds: world.skip_to(timezone.now() + timedelta(seconds=seconds)))


def test_all_sends_each_kind_of_card_and_reports_on_every_call(healthy, pauses):
    feishu = healthy.feishu
    feishu.grant("im:resource", *feature_called("Task lists").scopes, *feature_called("Bitable trackers").scopes)
    task = feishu.tasks.add_task("支付", "方案", "ou_zhang")
    Source.objects.create(name="支付", kind="task_list", address=feishu.tasks.add_list("支付"))
    Source.objects.create(name="表", kind="bitable", address="https://acme.feishu.cn/base/basGone?table=tbl1")
    feishu.tasks.scopes.remove("task:comment:read")
    faults, printed = doctor("--card", "张三", "--all", "--wait", "0")

    _no_press, table, comments = faults
    assert all(each in comments for each in ("failed: GET /task/v2/comments", 'setup --add "Task lists"'))
    assert "shared with the app" in table
    reported = re.findall(r"(passed|failed|not tried): (\w+ /[^\s:]+)", printed)
    assert sorted(call for _result, call in reported) == sorted(map(str, CALLS))
    assert {("passed", "PATCH /im/v1/messages/*"), ("passed", "POST /im/v1/images")} <= {*reported}
    assert ("not tried", "PATCH /task/v2/tasks/*") in reported
    assert (len(cards(healthy, "zhang")), Message.objects.count(), task.comments) == (11, 0, [])
    assert healthy.tap("zhang", "同意") == "测试成功。"


def test_a_kind_of_card_that_feishu_refuses_is_named(healthy, pauses):
    healthy.feishu.reject_next_card()
    faults, printed = doctor("--card", "ou_newcomer", "--all", "--wait", "0")
    assert "did not take a question or reminder" in faults[0]
    assert "took the form for a date" in printed
