"""`qinghai run` as a process: the real SDK, worker, scheduler and database."""

import os
import signal
import socket
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest
import requests
from django.core.management import CommandError, call_command

from sandbox import model
from sandbox.feishu import FeishuStandIn, controls
from sandbox.isolation import isolated_environment

QINGHAI = str(Path(sys.executable).with_name("qinghai"))
PATIENCE = 120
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


def eventually(look):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


class Install:
    """A data folder, and the commands that an operator would run on it."""

    def __init__(self, home, **variables):
        self.home = home
        self.environment = isolated_environment(home) | {"FEISHU_EVENTS": "", **variables}
        self.process = None

    def command(self, *arguments):
        done = subprocess.run(
            [QINGHAI, *arguments], env=self.environment, cwd=self.home, stdout=subprocess.PIPE, text=True, check=True
        )
        return done.stdout.splitlines()

    def last_value_of(self, code):
        return self.command("shell", "--command", f"print({code})")[-1]

    def start(self):
        self.process = subprocess.Popen(
            [QINGHAI, "run", "--port", "0"],
            env=self.environment,
            cwd=self.home,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.address = next(word for word in self.process.stdout.readline().split() if word.startswith("http"))

    def start_live(self):
        self.command("shell", "--command", ADD_PEOPLE)
        self.token = self.command("api_token", "tests")[-1]
        self.start()
        self.api("PATCH", "policy/", AT_ONCE)

    def api(self, method, path, body):
        headers = {"Authorization": f"Token {self.token}"}
        response = requests.request(
            method, f"{self.address}api/v1/{path}", json=body, headers=headers, timeout=PATIENCE
        )
        assert response.ok, response.text

    def put_overdue(self, item_id, owner, **fields):
        due = (datetime.now(UTC) - timedelta(hours=1)).isoformat()
        self.api("PUT", f"items/{item_id}/", {"title": f"上线 {item_id}", "owner": owner, "due": due, **fields})

    def stop(self, number):
        """Returns the rest of what it printed."""
        self.process.send_signal(number)
        assert self.process.wait(PATIENCE) == 0
        with pytest.raises(ProcessLookupError):
            os.killpg(self.process.pid, 0)
        with self.process.stdout as printed:
            return printed.read()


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
    install = Install(
        tmp_path,
        DATABASE_URL=database_url,
        FEISHU_BASE_URL=standin.base_url,
        FEISHU_APP_ID=standin.app_id,
        FEISHU_APP_SECRET=standin.app_secret,
    )
    yield install
    if install.process and install.process.poll() is None:
        install.process.kill()
        install.process.communicate()


def press(standin, card, do):
    control = next(each for each in controls(card.content) if each["behaviors"][0]["value"]["do"] == do)
    return standin.push(standin.press_event(card.open_id, card, control))


def test_an_api_call_becomes_a_card_and_a_press_closes_the_concern(install, standin):
    install.environment["REDIS_URL"] = os.environ.get("TEST_REDIS_URL", "")
    install.start_live()
    install.put_overdue("T-1", "p0")

    [card] = eventually(lambda: standin.chat("ou_p0"))
    assert "上线 T-1" in card.text
    standin.wait_until_connected(PATIENCE)
    assert press(standin, card, "done").response["toast"]["type"] == "success"
    assert "✔" in card.current_text

    assert "qinghai createsuperuser" in install.stop(signal.SIGTERM)
    assert install.last_value_of("*Concern.objects.values_list('state', 'reason').get()") == "closed said_done"
    assert install.last_value_of("Heartbeat.objects.filter(name__in=['scan', 'listener']).count()") == "2"


def test_a_hanging_model_holds_up_neither_intake_nor_presses_nor_an_emergency(install, standin):
    with model.ScriptedModel(lambda request: model.hang()) as hanging:
        install.environment |= {
            "OPENAI_BASE_URL": hanging.base_url,
            "QINGHAI_MODEL": "scripted",
            "QINGHAI_MODEL_SECONDS": str(10 * PATIENCE),
        }
        install.start_live()
        standin.wait_until_connected(PATIENCE)
        # More of each than the worker has threads.
        for n in range(1, 26):
            install.put_overdue(f"T-{n}", f"p{n}")
        eventually(lambda: len(hanging.requests) >= 3)
        for n in range(1, 26):
            assert standin.push(standin.message_event(f"ou_p{n}", "这件事我还要再想想")).code == 200

        install.put_overdue("INC-1", "p0", kind="incident", priority="critical")
        [card] = eventually(lambda: standin.chat("ou_p0"))
        assert card.content["header"]["template"] == "red"
        assert press(standin, card, "done").response["toast"]["type"] == "success"
        install.stop(signal.SIGINT)

    sent = "Section.objects.filter(message__status='sent', message__in_reply_to=None)"
    assert install.last_value_of(f"*{sent}.values_list('author', flat=True)") == "plain"


def test_without_feishu_or_redis_it_runs_says_so_and_answers_the_api(install, capfd):
    install.environment |= {"FEISHU_APP_ID": "", "REDIS_URL": "redis://127.0.0.1:9"}
    install.start_live()
    install.put_overdue("T-1", "p0")
    assert "Feishu is not set up" in install.stop(signal.SIGTERM)
    log = capfd.readouterr().err
    assert "Redis does not answer" in log
    assert "Traceback" not in log


def test_when_a_part_dies_the_process_ends(install, capfd):
    dying = "from qinghai import parts, server; parts.listen = lambda *_: 1 / 0"
    serving = "server.leave(server.serve(['worker', 'listener'], None, print))"
    with pytest.raises(subprocess.CalledProcessError) as ended:
        install.command("shell", "--command", f"{dying}; {serving}")
    assert ended.value.returncode == 1
    assert "The listener part has ended" in capfd.readouterr().err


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
