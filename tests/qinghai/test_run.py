"""`qinghai run` as a process: the real SDK, worker, scheduler and database."""

import os
import signal
import socket
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

import psutil
import psycopg
import pytest
import requests
from django.core.management import CommandError, call_command
from filelock import FileLock

from sandbox import model
from sandbox.feishu import FeishuStandIn, controls
from sandbox.servers import Install, Qinghai, ServerError
from tests.waiting import PATIENCE, eventually

AT_ONCE = {
    "mode": "live",
    "calendar": "every_day",
    "work_hours_start": "00:00",
    "work_hours_end": "00:00",
    "overdue_grace_hours": 0,
    "merge_window_minutes": 0,
}
ADD_PEOPLE = """
from sandbox.cast import cast
from sandbox.scenario import Colleague
cast([Colleague(id=f"p{n}", name=f"同事{n}") for n in range(30)])
"""


class LiveQinghai(Qinghai):
    """With 30 people, and a policy under which a late task is asked about at once."""

    def __init__(self, install):
        install.shell(ADD_PEOPLE)
        self.token = install.command("api_token", "tests")[-1]
        super().__init__(install)

    def start(self):
        super().start()
        self.api("PATCH", "policy/", AT_ONCE)

    def api(self, method, path, body):
        headers = {"Authorization": f"Token {self.token}"}
        response = requests.request(method, f"{self.url}/api/v1/{path}", json=body, headers=headers, timeout=PATIENCE)
        assert response.ok, response.text

    def put_overdue(self, item_id, owner, **fields):
        due = (datetime.now(UTC) - timedelta(hours=1)).isoformat()
        self.api("PUT", f"items/{item_id}/", {"title": f"上线 {item_id}", "owner": owner, "due": due, **fields})

    def stop(self, number):
        """Returns all that it printed and logged."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        self.process.send_signal(number)
        assert self.process.wait(PATIENCE) == 0
        assert not any(child.is_running() for child in children)
        return self.log.read_text()


def last_value_of(install, code):
    return install.command("shell", "--command", f"print({code})")[-1]


@pytest.fixture
def standin():
    with FeishuStandIn() as standin:
        yield standin


@pytest.fixture
def database_url():
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        yield ""
        return
    name = f"qinghai_run_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield f"{server.rpartition('/')[0]}/{name}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def install(tmp_path, standin, database_url):
    return Install(tmp_path, standin, DATABASE_URL=database_url, FEISHU_EVENTS="")


def press(standin, card, do):
    control = next(each for each in controls(card.content) if each["behaviors"][0]["value"]["do"] == do)
    return standin.push(standin.press_event(card.open_id, card, control))


def test_an_api_call_becomes_a_card_and_a_press_closes_the_concern(install, standin):
    install.environment["REDIS_URL"] = os.environ.get("TEST_REDIS_URL", "")
    with LiveQinghai(install) as server:
        server.put_overdue("T-1", "p0")

        [card] = eventually(lambda: standin.chat("ou_p0"))
        assert "上线 T-1" in card.text
        standin.wait_until_connected(PATIENCE)
        assert press(standin, card, "done").response["toast"]["type"] == "success"
        assert "✔" in card.current_text
        assert "qinghai createsuperuser" in server.stop(signal.SIGTERM)

    assert last_value_of(install, "*Concern.objects.values_list('state', 'reason').get()") == "closed said_done"
    assert last_value_of(install, "Heartbeat.objects.filter(name__in=['scan', 'listener']).count()") == "2"


@pytest.mark.skipif(bool(os.environ.get("TEST_DATABASE_URL")), reason="Locks SQLite's file")
def test_a_press_while_another_program_locks_the_database_is_answered_in_time_and_kept(install, standin, tmp_path):
    with LiveQinghai(install) as server:
        server.put_overdue("T-1", "p0")
        [card] = eventually(lambda: standin.chat("ou_p0"))
        standin.wait_until_connected(PATIENCE)
        with closing(sqlite3.connect(next(tmp_path.rglob("qinghai.sqlite3")), timeout=PATIENCE)) as other:
            other.execute("BEGIN IMMEDIATE")
            assert press(standin, card, "done").response["toast"]["type"] == "success"
        eventually(lambda: "✔" in card.current_text)


def test_a_hanging_model_holds_up_neither_intake_nor_presses_nor_an_emergency(install, standin):
    with model.ScriptedModel(lambda request: model.hang()) as hanging:
        install.environment |= {
            "OPENAI_BASE_URL": hanging.base_url,
            "QINGHAI_MODEL": "scripted",
            "QINGHAI_MODEL_SECONDS": str(10 * PATIENCE),
        }
        with LiveQinghai(install) as server:
            standin.wait_until_connected(PATIENCE)
            # More of each than the worker has threads.
            for n in range(1, 26):
                server.put_overdue(f"T-{n}", f"p{n}")
            eventually(lambda: len(hanging.requests) >= 3)
            for n in range(1, 26):
                assert standin.push(standin.message_event(f"ou_p{n}", "这件事我还要再想想")).code == 200

            server.put_overdue("INC-1", "p0", kind="incident", priority="critical")
            [card] = eventually(lambda: standin.chat("ou_p0"))
            assert card.content["header"]["template"] == "red"
            assert press(standin, card, "done").response["toast"]["type"] == "success"
            server.stop(signal.SIGINT)

    sent = "Section.objects.filter(message__status='sent', message__in_reply_to=None)"
    assert last_value_of(install, f"*{sent}.values_list('author', flat=True)") == "plain"


def test_without_feishu_or_redis_it_runs_says_so_and_answers_the_api(install):
    install.environment |= {"FEISHU_APP_ID": "", "REDIS_URL": "redis://127.0.0.1:9"}
    with LiveQinghai(install) as server:
        server.put_overdue("T-1", "p0")
        log = server.stop(signal.SIGTERM)
    assert "Feishu is not set up" in log
    assert "Redis does not answer" in log
    assert "Traceback" not in log
    assert "another" not in log


def test_a_second_server_on_the_same_folder_is_warned_of_the_first(install):
    install.environment["FEISHU_APP_ID"] = ""
    with FileLock(Path(install.environment["QINGHAI_HOME"]) / "run.lock"), LiveQinghai(install) as server:
        assert "another `qinghai run`" in server.stop(signal.SIGTERM)


def test_when_a_part_dies_the_process_ends(install):
    dying = "from qinghai import parts, server; parts.listen = lambda *_: 1 / 0"
    serving = "server.leave(server.serve(['worker', 'listener'], None, print))"
    with pytest.raises(ServerError, match="The listener part has ended"):
        install.shell(f"{dying}; {serving}")


@pytest.mark.parametrize(
    ("changed", "arguments", "cause"),
    [
        ({"FEISHU_EVENTS": "webhook", "FEISHU_ENCRYPT_KEY": "k", "FEISHU_VERIFICATION_TOKEN": ""}, [], "needs both"),
        ({"FEISHU_EVENTS": "webhook", "FEISHU_ENCRYPT_KEY": "", "FEISHU_VERIFICATION_TOKEN": "t"}, [], "needs both"),
        ({"FEISHU_EVENTS": "pigeon"}, [], "FEISHU_EVENTS=pigeon is unknown"),
        ({}, ["--only", "web"], "--only needs REDIS_URL"),
        ({"REDIS_URL": "redis://127.0.0.1:9"}, ["--only", "listener"], "The listener needs FEISHU_APP_ID"),
        ({}, [], r"Cannot listen on 127.0.0.1 port \d+: Address already in use"),
    ],
)
def test_it_refuses_to_start_and_names_the_cause(settings, changed, arguments, cause):
    for name, value in changed.items():
        setattr(settings, name, value)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CommandError, match=cause):
        call_command("run", "--port", taken.getsockname()[1], *arguments)
