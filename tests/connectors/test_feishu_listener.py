"""Each child process takes seconds to load the SDK, so these tests chain their cases."""

import os
import queue
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from django.contrib.auth.models import Group
from django.db import connection

from connectors.feishu import listener
from connectors.feishu.client import send
from sandbox.feishu import Ack, controls

PATIENCE = 120


def card(label):
    button = {
        "tag": "button",
        "text": {"tag": "plain_text", "content": label},
        "behaviors": [{"type": "callback", "value": {"token": "k-17"}}],
    }
    return {"schema": "2.0", "body": {"elements": [button]}}


@pytest.fixture
def children(monkeypatch):
    started = []

    class Recorded(subprocess.Popen):
        def __init__(self, *args, **kwargs):
            super().__init__(*args, **kwargs)
            started.append(self)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    return started


@contextmanager
def listening(on_event=lambda envelope: None, on_status=None, **timings):
    statuses, stop = queue.SimpleQueue(), threading.Event()
    on_status = on_status or (lambda *status: statuses.put(status))
    timings = {"first_retry": 0.01, "longest_retry": 0.05, "heartbeat": 3600} | timings
    thread = threading.Thread(target=listener.listen, args=(on_event, on_status, stop), kwargs=timings)
    thread.start()
    try:
        yield lambda: statuses.get(timeout=PATIENCE)
    finally:
        stop.set()
        thread.join()


@pytest.mark.django_db(transaction=True)
def test_events_are_acknowledged_by_what_the_handler_did(feishu, children, caplog, capfd):
    release = threading.Event()

    def on_event(envelope):
        match envelope["event"]:
            case {"action": _}:
                return {"toast": {"type": "info", "content": "收到"}, "card": {"type": "raw", "data": card("谢谢")}}
            case {"type": "fails"}:
                raise RuntimeError("The database is away")
            case {"type": "overruns"}:
                release.wait()
                return {"toast": {"content": "late"}}
            case {"type": "follows"}:
                return None
        Group.objects.create(name=envelope["event"]["message"]["content"])
        connection.close()
        return None

    send("ou_li", "interactive", card("已完成"), "u1")
    [message] = feishu.messages
    caplog.set_level("DEBUG", logger="connectors")
    with listening(on_event, answer_within=1.5) as next_status:
        assert [next_status(), next_status()] == [(False, "Connecting"), (True, "Connected")]

        assert feishu.push(feishu.message_event("ou_li", "私事")) == Ack(200, None)
        assert Group.objects.filter(name__contains="私事").exists()

        ack = feishu.push(feishu.press_event("ou_li", message, controls(message.content)[0]))
        assert (ack.response["toast"]["content"], message.current_text) == ("收到", "谢谢")

        assert feishu.push({"event": {"type": "fails", "reason": "私事"}}) == Ack(500, None)
        try:
            assert feishu.push({"event": {"type": "overruns"}}) == Ack(500, None)
            assert feishu.push({"event": {"type": "follows"}}) == Ack(200, None)
        finally:
            release.set()
        for _ in range(3):
            assert feishu.push({"event": {"type": "follows"}}) == Ack(200, None)

    [child] = children
    assert next_status() == (False, "Stopped")
    assert child.poll() is not None
    assert feishu.app_secret not in str(child.args)
    output = caplog.text + "".join(capfd.readouterr())
    assert "The database is away" in output
    assert "ws://" not in output
    assert "私事" not in output


def test_it_recovers_from_every_refusal(feishu):
    fatal = {"code": 1000040345, "msg": "app is invalid"}
    feishu.answer_next("discovery", fatal)
    with listening() as next_status:
        assert next_status() == (False, "Connecting")
        assert next_status() == (False, "Feishu refused the connection (1000040345: app is invalid)")
        assert next_status() == (True, "Connected")

        feishu.answer_next("discovery", fatal)
        feishu.refuse_next_upgrade(514)
        feishu.refuse_next_upgrade(403)
        feishu.drop_connections()
        assert next_status() == (False, "The connection was closed")
        for code in ("1000040345", "514", "403"):
            assert next_status()[1].startswith(f"Feishu refused the connection ({code}")
        assert next_status() == (True, "Connected")
        assert feishu.push(feishu.message_event("ou_li", "在吗")).code == 200


@pytest.mark.skipif(sys.platform == "win32", reason="Freezes the child with SIGSTOP")
def test_it_recovers_from_silence_and_death(feishu, children):
    feishu.hang_next("discovery")
    with listening(answer_within=2, frozen_after=2.5) as next_status:
        assert next_status() == (False, "Connecting")
        assert next_status() == (False, "Feishu did not answer the request to connect")
        assert next_status() == (True, "Connected")

        children[-1].send_signal(signal.SIGSTOP)
        assert next_status() == (False, "The connection froze")
        assert next_status() == (True, "Connected")

        children[-1].kill()
        feishu.down()
        assert next_status() == (False, "The listener's process ended with status -9")
        assert next_status() == (False, "Could not connect to Feishu (ConnectionError)")
        feishu.up()
        assert next_status() == (True, "Connected")
        assert feishu.push(feishu.message_event("ou_li", "在吗")).code == 200
    assert all(child.poll() is not None for child in children)


def test_the_child_dies_with_its_parent(feishu, settings):
    names = ("FEISHU_APP_ID", "FEISHU_APP_SECRET", "FEISHU_BASE_URL")
    env = os.environ | {name: getattr(settings, name) for name in names}
    env["DJANGO_SETTINGS_MODULE"] = "qinghai.settings"
    program = "import threading, connectors.feishu.listener as l; l.listen(print, print, threading.Event())"
    with subprocess.Popen([sys.executable, "-c", program], env=env, cwd=settings.BASE_DIR) as parent:
        try:
            feishu.wait_until_connected(PATIENCE)
        finally:
            parent.kill()

    feishu.wait_until_disconnected(PATIENCE)
    with pytest.raises(ConnectionError, match="No client"):
        feishu.push(feishu.message_event("ou_li", "在吗"))


def test_retries_slow_down_and_the_heartbeat_outlives_its_own_failures(caplog):
    statuses = queue.SimpleQueue()

    def on_status(connected, detail):
        statuses.put(detail)
        raise RuntimeError("The database is away")

    with listening(on_status=on_status, heartbeat=0, first_retry=0.01, longest_retry=0.04):
        details = [statuses.get(timeout=PATIENCE) for _ in range(12)]

    assert all("FEISHU_APP_ID" in detail for detail in details[1:])
    delays = [record.args[1] for record in caplog.records if record.levelname == "WARNING"]
    assert delays[:4] == [0.01, 0.02, 0.04, 0.04]
