import os
import platform
import select
import shutil
from types import SimpleNamespace

import pytest

from skills.builtin.system_ops import programs
from skills.builtin.system_ops.reboot.implementation import reboot
from skills.builtin.system_ops.restart_service.implementation import restart_service
from skills.kit import OutcomeUnknown, SkillError
from skills.models import Run
from tests.skills.chatting import ask, files, tap
from tests.waiting import wait


class Fakes:
    """Programs that only note their arguments. They are all that is on PATH, so no real one can be found."""

    NAMES = ("systemctl", "shutdown", "launchctl", "powershell")

    def __init__(self, folder):
        self.folder, self.log = folder, folder / "calls"
        folder.mkdir()
        self.log.touch()
        for name in self.NAMES:
            self.add(name)

    def add(self, name, then=""):
        (self.folder / name).write_text(f'#!/bin/sh\nIFS="|"; echo "{name}|$*" >> "{self.log}"\n{then}\n')
        (self.folder / name).chmod(0o755)

    def calls(self):
        return self.log.read_text().splitlines()


@pytest.fixture
def fakes(tmp_path, monkeypatch):
    fakes = Fakes(tmp_path / "fakes")
    monkeypatch.setenv("PATH", str(fakes.folder))
    assert [shutil.which(name) for name in fakes.NAMES] == [str(fakes.folder / name) for name in fakes.NAMES]
    return fakes


def prove_that_a_skill_finds_the_fake(world, grant, fakes, name):
    grant(allowed_commands=[["/bin/sh", "-c", f"command -v {name}"]])
    assert ask(world, "head", f"/run /bin/sh -c 'command -v {name}'").splitlines()[-1] == str(fakes.folder / name)


def test_only_an_admin_may_ask(world, folder, fakes, grant):
    grant(allowed_commands=[["report"]], may_capture_screen=False)
    for command in ("/run_command report", "/restart_service nginx", "/reboot", "/screen_capture"):
        ask(world, "lead", command)
    assert [run.status for run in Run.objects.all()] == ["refused"] * 4


def test_a_listed_command_runs_at_once_with_no_shell_and_any_other_waits(world, folder, fakes, grant):
    fakes.add("report", "echo 完成")
    grant(allowed_commands=[["report", "two words", "$HOME", "*"]])

    listed = ask(world, "head", "/list_commands").splitlines()[-1]
    assert ask(world, "head", f"/run_command {listed}") == "命令已执行完。\n完成"
    for other in (f"{listed} --all", f"{listed}; report", f"{listed}\nreport", "report", "report 'unclosed"):
        wait(world, seconds=2)
        assert "不在管理员的列表里" in ask(world, "head", f"/run_command {other}")

    assert fakes.calls() == ["report|two words|$HOME|*"]


def test_a_confirmed_command_runs_as_written_and_long_output_comes_as_a_file(world, folder):
    assert "seq 5000 | sort -n; exit 3" in ask(world, "head", "/run_command seq 5000 | sort -n; exit 3")

    answer = tap(world, "head")

    assert "退出码 3" in answer
    assert "4999\n5000" in answer
    assert files(world, "head")[0].data.split() == [b"%d" % number for number in range(1, 5001)]


def test_a_command_that_floods_is_ended_and_its_outcome_is_unknown(world, folder):
    ask(world, "head", "/run_command while :; do seq 100000; done")
    assert "输出超过了 4 MB" in tap(world, "head")
    assert Run.objects.get().status == "unknown"


def test_a_command_that_hangs_is_ended_with_all_that_it_started(monkeypatch, tmp_path):
    started, pipe = tmp_path / "started", tmp_path / "pipe"
    os.mkfifo(pipe)
    # The time is up as soon as the command has got going.
    first = iter([0])
    monkeypatch.setattr(programs, "time", SimpleNamespace(monotonic=lambda: next(first, 1000 * started.exists())))

    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as held:
        with pytest.raises(OutcomeUnknown, match=r"超过了 100 秒.*\nso far"):
            programs.run_in_shell(f"exec 3> {pipe}; (sleep 60 &); echo so far; touch {started}; sleep 60")

        # The pipe ends when the last process that held it has.
        assert select.select([held], [], [], 30)[0]


def test_a_service_is_restarted_once_confirmed_and_its_name_stays_a_name(world, folder, fakes, grant):
    prove_that_a_skill_finds_the_fake(world, grant, fakes, "systemctl")
    for name in ("--force", "nginx mysql", "nginx;id", "*", "../x"):
        assert "不是服务名" in ask(world, "head", f"/restart_service {name}")
        wait(world, seconds=2)
    ask(world, "head", "/restart_service nginx")
    assert not fakes.calls()

    assert "已重启 nginx。" in tap(world, "head")

    assert fakes.calls() == [
        "systemctl|--no-ask-password|restart|--|nginx.service",
        "systemctl|is-active|--|nginx.service",
    ]


def test_a_reboot_waits_for_its_card_and_then_for_a_minute(world, folder, fakes, grant):
    prove_that_a_skill_finds_the_fake(world, grant, fakes, "shutdown")
    assert "机器：server" in ask(world, "head", "/reboot")
    assert not fakes.calls()

    assert "一分钟后重启" in tap(world, "head")

    assert fakes.calls() == ["shutdown|-r|+1"]


@pytest.mark.parametrize(
    ("script", "error", "words"),
    [
        ("echo Access denied; exit 4", SkillError, "退出码 4.*\nAccess denied"),
        ('[ "$1" != is-active ] || { echo failed; exit 3; }', SkillError, "没有在运行：failed"),
        ("kill -9 $$", OutcomeUnknown, "信号 9"),
    ],
)
def test_a_restart_that_went_wrong_is_not_called_done(fakes, script, error, words):
    fakes.add("systemctl", script)
    with pytest.raises(error, match=words):
        restart_service("nginx")


def test_a_refused_reboot_is_not_called_done(fakes):
    fakes.add("shutdown", "echo Access denied; exit 1")
    with pytest.raises(SkillError, match="Access denied"):
        reboot()


@pytest.mark.parametrize(
    ("system", "restart", "shutdown"),
    [
        ("Windows", "|Restart-Service -Name 'MSSQL$ERP' -ErrorAction Stop", "shutdown|/r|/t|60"),
        ("Darwin", "launchctl|kickstart|-k|system/MSSQL$ERP", "shutdown|-r|+1"),
    ],
)
def test_what_other_systems_are_told(fakes, monkeypatch, system, restart, shutdown):
    monkeypatch.setattr(platform, "system", lambda: system)
    restart_service("MSSQL$ERP")
    reboot()
    assert fakes.calls()[0].endswith(restart)
    assert fakes.calls()[1:] == [shutdown]
