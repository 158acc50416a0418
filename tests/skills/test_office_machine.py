"""`qinghai worker --machine B` as a process, on a Redis of its own."""

import signal
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command

from sandbox.servers import Redis
from skills.catalog import loader
from skills.kit import SkillError
from skills.machines import fleet, link, remote, reports
from skills.machines.presence import NameTaken, Presence
from skills.models.machines import Machine
from skills.running.importing import BUILTIN
from skills.running.job import Supplies
from tests.skills.jobs import STUBBORN, OfficeMachine, job_in, needs_redis, never, wait_until_ended
from tests.waiting import eventually

pytestmark = needs_redis

COUNTING = "def work(tally: str):\n    open(tally, 'a').write('x')"


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("redis")) as redis:
        yield redis


@pytest.fixture(scope="module")
def office(tmp_path_factory, redis):
    home = tmp_path_factory.mktemp("b")
    folder = job_in(home / "skills" / "erp", "from stock import COUNT\ndef work() -> str:\n    return COUNT").folder
    (folder / "skill.md").write_text("---\nname: erp-stock\ndescription: 查库存\n---\n怎么用", encoding="utf-8")
    (folder / "stock.py").write_text("COUNT = '7'")
    with OfficeMachine(home, redis) as office:
        yield office


@pytest.fixture
def b(office, redis, settings, db):
    settings.REDIS_URL = redis.url
    if not office.is_running:
        redis.restart()
        office.start()
    Machine.objects.create(name="B")
    eventually(lambda: link.worker_on("B"))
    eventually(lambda: reports.take_reports() or Machine.objects.get(name="B").system)
    return office


def run(job, should_stop=never, key=None, machine="B"):
    return fleet.execute(machine, job, key or uuid4().hex, should_stop)


def once(condition, action):
    """A `should_stop` that never stops the job, and does something when the condition first holds."""
    waiting = [action]

    def look():
        if waiting and condition():
            waiting.pop()()

    return look


def test_a_new_machine_reports_itself_and_waits_for_an_admin(b):
    Machine.objects.filter(name="B").delete()
    reports.take_reports()

    machine = Machine.objects.get(name="B")
    assert (machine.system, machine.folders(), "redis-server" in machine.programs) == ("linux", [], True)
    assert fleet.reported_skills() == []
    with pytest.raises(SkillError, match="未启用"):
        fleet.find("B 机")
    assert not list(b.home.glob("*.sqlite3"))
    with pytest.raises(NameTaken):
        Presence("b").beat()


def test_a_machines_own_skill_runs_only_there_and_only_as_it_was_reported(b):
    [skill] = fleet.reported_skills()
    loaded = loader.load(skill)
    assert (skill.name, skill.only_on, loaded.body.strip(), list(loaded.actions)) == (
        "erp_stock",
        "B",
        "怎么用",
        ["work"],
    )
    assert run(job_in(skill.folder)).text == "7"
    assert "只装在机器 B 上" in fleet.why_unavailable(skill, "")
    assert run(job_in(skill.folder), machine="").status == "failed"

    (b.home / "skills" / "erp" / "stock.py").write_text("COUNT = '8'")
    assert "刚有改动" in run(job_in(skill.folder)).text
    eventually(lambda: reports.take_reports() or loader.load(fleet.reported_skills()[0]).digest != loaded.digest)
    assert run(job_in(fleet.reported_skills()[0].folder)).text == "8"


def test_a_skill_of_the_servers_is_sent_along_with_its_files(b, tmp_path):
    code = """
        import subprocess
        from pathlib import Path
        from skills.kit import Result
        def work():
            script = Path(__file__).with_name("say.sh")
            return Result(subprocess.check_output(script, text=True), ["given.bin"], {"script": script})
    """
    (tmp_path / "say.sh").write_text("#!/bin/sh\nprintf 你好", encoding="utf-8")
    (tmp_path / "say.sh").chmod(0o755)

    outcome = run(job_in(tmp_path, code, supplies=Supplies(files={"given.bin": bytes(range(256))})))

    assert (outcome.status, outcome.text, outcome.files) == ("done", "你好", {"given.bin": bytes(range(256))})
    assert not outcome.data["script"].startswith(str(tmp_path))


def test_a_password_reaches_the_machine_and_redis_never_sees_it(b, tmp_path):
    code = "from skills.kit import Context\ndef work(context: Context):\n    return context.settings['password'][::-1]"
    with link.redis().monitor() as monitor:
        outcome = run(job_in(tmp_path, code, supplies=Supplies({"password": "s3cret"})))
        link.redis().echo("the end")
        seen = b""
        while b"the end" not in seen:
            seen += monitor.connection.read_response(disable_decoding=True)

    assert outcome.text == "terc3s"
    assert (b":offer:" in seen, b"s3cret" in seen) == (True, False)


def test_a_worker_of_an_earlier_version_is_sent_nothing(b, tmp_path):
    Machine.objects.create(name="old")
    link.redis().set(link.machine_key("old", "worker"), "0123456789abcdef", ex=10)

    outcome = remote.execute("old", job_in(tmp_path, COUNTING), "for-the-old", never)

    assert (outcome.status, "版本" in outcome.text) == ("failed", True)
    assert link.redis().keys("*for-the-old*") == []


def test_a_built_in_skill_keeps_out_of_that_machines_own_data(b):
    supplies = Supplies({"folders": [str(b.home.parent)], "commands": [], "protected": []})
    (b.home.parent / "open.log").write_text("ERROR")

    def tail(path):
        return run(job_in(BUILTIN / "system_ops" / "tail_log", supplies=supplies, function="tail_log", path=str(path)))

    assert list(tail(b.home.parent / "open.log").files.values()) == [b"ERROR\n"]
    assert tail(b.home / "secret_key").status == "failed"


def test_a_job_never_runs_twice_nor_after_it_was_withdrawn(b, tmp_path, monkeypatch):
    tally = tmp_path / "tally"
    job, key = job_in(tmp_path / "skill", COUNTING, tally=str(tally)), uuid4().hex
    assert run(job, key=key).status == "done"
    assert run(job, key=key).status == "unknown"
    link.celery().send_task(link.RUN_TASK, [key], queue=link.queue("B"))

    # As when its lid is closed.
    b.process.send_signal(signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(link, "PICKUP_SECONDS", 1)
        late = run(job)
    b.process.send_signal(signal.SIGCONT)

    assert (late.status, "没有及时接下任务" in late.text) == ("failed", True)
    assert run(job).status == "done"
    assert tally.read_text() == "xx"


def test_stop_reaches_the_machine(b, tmp_path):
    note = tmp_path / "pids"
    assert run(job_in(tmp_path, STUBBORN, note=str(note)), note.exists).status == "stopped"
    wait_until_ended(note)


def test_a_job_outlasts_a_restart_of_redis(b, redis, tmp_path):
    code = """
        import os, time
        def work(started: str, go: str):
            open(started, "w").close()
            while not os.path.exists(go):
                time.sleep(0.05)
    """
    started, go = tmp_path / "started", tmp_path / "go"
    job = job_in(tmp_path, code, started=str(started), go=str(go))

    assert run(job, once(started.exists, lambda: (redis.restart(), go.touch()))).status == "done"


def test_a_machine_that_dies_takes_its_job_with_it_and_is_then_offline(b, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "GRACE_SECONDS", 0.5)
    note = tmp_path / "pids"
    job = job_in(tmp_path, STUBBORN, note=str(note))

    def crash():
        b.kill()
        assert link.redis().pexpire(link.machine_key("B", "worker"), 1, lt=True)

    assert run(job, once(note.exists, crash)).status == "unknown"
    wait_until_ended(note)
    offline = run(job)
    assert (offline.status, "不在线" in offline.text) == ("failed", True)


@pytest.mark.parametrize(
    ("has_redis", "arguments", "cause"),
    [
        (False, [], "needs REDIS_URL"),
        (True, ["--machine", "B 机"], "no spaces"),
        (True, ["--machine", "Server"], "the server's own machine"),
    ],
)
def test_it_refuses_to_start_and_names_the_cause(settings, redis, has_redis, arguments, cause):
    settings.REDIS_URL = redis.url if has_redis else ""
    with pytest.raises(CommandError, match=cause):
        call_command("worker", *arguments)
