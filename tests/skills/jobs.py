"""Shorthand for tests that run a skill's code, here or on an office machine."""

import os
import shutil
from textwrap import dedent

import psutil
import pytest

from sandbox.isolation import isolated_environment
from sandbox.servers import QINGHAI, Server
from skills.running.job import Job, Supplies
from tests.waiting import eventually

PERSON = {"person_id": "lead", "name": "李雷", "language": "zh-hans", "timezone": "Asia/Shanghai"}
PATIENCE = 60
# Starts a process that detaches itself, notes both ids, and then never lets another thread run.
STUBBORN = """
    import os, re, subprocess
    def work(note: str):
        detached = subprocess.check_output("sleep 600 >/dev/null & echo $!", shell=True, start_new_session=True)
        with open(note + ".new", "w") as file:
            file.write(f"{os.getpid()} {int(detached)}")
        os.rename(note + ".new", note)
        re.match("(a+)+$", "a" * 60 + "b")
"""

needs_redis = pytest.mark.skipif(
    not shutil.which("redis-server") and not os.environ.get("CI"), reason="redis-server is not installed"
)


class OfficeMachine(Server):
    """It is told of Redis, and of nothing else."""

    ready_line = "has joined"

    def __init__(self, home, redis):
        self.home = home
        environment = isolated_environment(home) | {"REDIS_URL": redis.url, "QINGHAI_LOG_LEVEL": "INFO"}
        super().__init__([*QINGHAI, "worker", "--machine", "B"], home / "worker.log", env=environment, cwd=home)


def job_in(folder, code=None, seconds=PATIENCE, supplies=None, language="zh-hans", function="work", **args):
    if code is not None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "implementation.py").write_text(dedent(code), encoding="utf-8")
    return Job(folder, function, args, PERSON | {"language": language}, seconds, supplies or Supplies())


def never():
    return False


def is_alive(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until_ended(note):
    eventually(lambda: not any(map(is_alive, note.read_text().split())))
