"""A skill's code in its child process."""

import json
import os
import py_compile
import signal
from pathlib import Path

import pytest

from skills.running import limits
from skills.running.job import Supplies
from skills.running.process import execute
from tests.skills.jobs import STUBBORN, is_alive, job_in, never, wait_until_ended


def test_a_skill_gets_typed_arguments_its_files_and_none_of_the_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("FEISHU_APP_SECRET", "hush")
    monkeypatch.setenv("SOME_OTHER_THING", "hush")
    monkeypatch.setenv("DISPLAY", ":77")
    code = """
        from __future__ import annotations
        import os, sys
        from datetime import date, datetime
        from typing import TYPE_CHECKING
        from skills.kit import Result
        if TYPE_CHECKING:
            from skills.kit import Context

        async def work(context: Context, days: list[date], at: datetime | None, rate: float, x: float | str) -> Result:
            print('{"status": "failed"}')
            os.write(1, b"\\xff")
            (context.folder / "答复.txt").write_bytes(open("given.txt", "rb").read().upper())
            seen = {"env": dict(os.environ), "django": "django" in sys.modules, "folder": context.folder}
            return Result(f"{context.name} {days[0]:%A} {at} {rate!r} {context.settings}", ["答复.txt"], seen)
    """
    supplies = Supplies({"a": 1}, {"given.txt": b"hello"})

    outcome = execute(
        job_in(tmp_path, code, supplies=supplies, days=["2026-03-16"], at="2026-03-16T09:00", rate=2, x="none"), never
    )

    assert (outcome.status, outcome.text) == ("done", "李雷 Monday 2026-03-16 09:00:00+08:00 2.0 {'a': 1}")
    assert outcome.files == {"答复.txt": b"HELLO"}
    assert "hush" not in json.dumps(outcome.data)
    assert (outcome.data["env"]["DISPLAY"], outcome.data["env"]["PATH"]) == (":77", os.environ["PATH"])
    assert not outcome.data["django"]
    assert not Path(outcome.data["folder"]).exists()


@pytest.mark.parametrize(
    ("body", "status", "text"),
    [
        ("return {'合计': [1, float('nan')]}", "done", '{\n  "合计": [\n    1,\n    "nan"\n  ]\n}'),
        ("threading.Thread(target=time.sleep, args=[600]).start()", "done", "已完成。"),
        ("os.write(1, '本月报销已经全部处理完毕'.encode('gbk')); sys.exit()", "done", "本月报销已经全部处理完毕"),
        ("return 'a\\0b\\udcff'", "done", "a\ufffdb\ufffd"),
        ("return 'x' * 30000", "done", "x" * 20000 + "\n（内容过长，已截断。全文共 30000 个字符。）"),
        ("raise SkillError('没有这个月')", "failed", "没有这个月"),
        ("raise OutcomeUnknown('可能已发出')", "unknown", "可能已发出"),
        ("input()", "failed", "技能运行出错：EOFError: EOF when reading a line (implementation.py:4)"),
        ("return Result('好', ['.'])", "failed", "好\nwork 没有发送：没有这个文件。"),
        ("os._exit(3)", "unknown", "技能的进程意外结束，没有返回结果，可能已经执行了一部分。"),
        ("while True: print('x' * 999)", "unknown", "技能输出超过 10 MB，已被终止，可能已经执行了一部分。"),
    ],
    ids=lambda value: value[:12],
)
def test_every_way_of_ending_gives_a_clear_outcome(tmp_path, body, status, text):
    code = f"import os, sys, threading, time\nfrom skills.kit import *\ndef work():\n    {body}"
    outcome = execute(job_in(tmp_path, code), never)
    assert (outcome.status, outcome.text) == (status, text)


def test_files_and_data_past_their_limits_are_left_out_and_it_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILES", 6)
    monkeypatch.setattr(limits, "FILE_BYTES", 2_000_000)
    monkeypatch.setattr(limits, "ALL_FILES_BYTES", 3_000_000)
    code = """
        from pathlib import Path
        from skills.kit import Result
        def work():
            sizes = {"a/x.log": 1, "b/x.log": 2_000_000, "huge": 2_000_001, "more": 10**6, "empty": 0, "6": 1, "7": 1}
            for name, size in sizes.items():
                Path(name).parent.mkdir(exist_ok=True)
                Path(name).write_bytes(b"x" * size)
            return Result("Here.", list(sizes), {"rows": ["x"] * 100_000})
    """
    outcome = execute(job_in(tmp_path, code, language="en"), never)

    assert list(outcome.files) == ["x.log", "x (2).log", "6"]
    assert outcome.text.splitlines()[1:] == [
        "huge was not sent: it is over Feishu's limit of 2 MB.",
        "more was not sent: one run may send 3 MB in all.",
        "empty was not sent: it is empty, and Feishu takes no empty file.",
        "Only the first 6 of 7 files are sent.",
    ]
    assert outcome.data["cut_short"]


def test_a_skill_imports_its_own_modules_from_source_and_gains_no_bytecode(tmp_path):
    rates = tmp_path / "rates.py"
    rates.write_text("RATE = 'bytecode'")
    py_compile.compile(rates, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    rates.write_text("RATE = 'source'")
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "tax.py").write_text("TAX = '增值税六个点'", encoding="gbk")
    (tmp_path / "parts" / "__init__.py").touch()
    code = """
        import rates
        from .parts import tax
        from skills.running.words import _
        def work():
            return f"{rates.RATE} {tax.TAX} {_('Done.')}"
    """
    job = job_in(tmp_path, code, language="en")
    before = set(tmp_path.rglob("*"))

    assert execute(job, never).text == "source 增值税六个点 Done."
    assert set(tmp_path.rglob("*")) == before


def test_a_file_that_is_sent_along_cannot_land_outside_the_working_folder(tmp_path):
    supplies = Supplies(files={str(tmp_path / "planted"): b"x"})
    assert execute(job_in(tmp_path, "def work(): pass", supplies=supplies), never).status == "failed"
    assert not (tmp_path / "planted").exists()


def test_stopping_ends_everything_that_the_skill_started(tmp_path):
    note = tmp_path / "pids"
    assert execute(job_in(tmp_path, STUBBORN, note=str(note)), note.exists).status == "stopped"
    wait_until_ended(note)


@pytest.mark.parametrize(
    ("body", "seconds", "cause"),
    [("time.sleep(600)", 0.1, "运行超过 0.1 秒"), ("kept = b'x' * 80_000_000; time.sleep(600)", 60, "内存超过 60 MB")],
)
def test_time_and_memory_are_limited(tmp_path, monkeypatch, body, seconds, cause):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 60_000_000)
    outcome = execute(job_in(tmp_path, f"import time\ndef work(): {body}", seconds), never)
    assert outcome.status == "unknown"
    assert cause in outcome.text


def test_a_service_that_a_finished_skill_started_stays(tmp_path):
    code = "import subprocess\ndef work(): return subprocess.Popen(['sleep', '600']).pid"
    pid = int(execute(job_in(tmp_path, code), never).text)
    assert is_alive(pid)
    os.kill(pid, signal.SIGKILL)
