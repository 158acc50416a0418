import os
import re
import shutil
import struct
import subprocess
import zlib

import psutil
import pytest

from skills.builtin.system_ops.text import size_in_words
from skills.catalog import checking, registry
from skills.commands.reading import understood
from skills.models.machines import Machine
from tests.factories import PersonFactory
from tests.skills.chatting import ask, files


@pytest.fixture
def white_screen(monkeypatch):
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "320x200x24", "-wr", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
            monkeypatch.delenv("XDG_SESSION_TYPE", raising=False)
            yield
        finally:
            server.terminate()


def test_the_screen_is_sent_once_an_admin_has_turned_that_on(world, folder, grant, white_screen):
    assert "没有开启截屏" in ask(world, "head", "截个图")
    assert not files(world, "head")
    grant(may_capture_screen=True)

    ask(world, "head", "截个图")

    [picture] = files(world, "head")
    assert (picture.name, struct.unpack(">II", picture.data[16:24])) == ("image", (320, 200))
    assert zlib.decompressobj().decompress(picture.data.partition(b"IDAT")[2]) == (b"\0" + b"\xff" * 960) * 200


def test_a_machine_with_no_screen_says_so(world, folder, grant, monkeypatch):
    for name in ("DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    grant(may_capture_screen=True)
    assert "没有我能看到的屏幕" in ask(world, "head", "/screen_capture")


def test_the_status_is_this_machine_s(world, folder):
    answer = ask(world, "lead", f"/system_status {psutil.Process().name()}")

    assert re.search(r"有 \d+ 个名称含", answer)
    assert f"CPU：{os.cpu_count()} 核" in answer
    assert re.search(rf"内存：已用 \d+%.*共 {size_in_words(psutil.virtual_memory().total)}", answer)
    assert re.search(rf"磁盘 /：.*共 {size_in_words(shutil.disk_usage('/').total)}", answer)


def test_plain_sentences_reach_only_harmless_skills(db):
    Machine.objects.create(name="B", aliases=["财务电脑"])
    person = PersonFactory()
    expected = {
        "看下 B 机的状态": ("system_status", "B"),
        "财务电脑磁盘还剩多少？": ("system_status", "B"),
        "查一下服务器的CPU和内存使用率": ("system_status", ""),
        "system status on B": ("system_status", "B"),
        "看看屏幕": ("screen_capture", ""),
        "帮我把 B 机截个图发给我": ("screen_capture", "B"),
        "take a screenshot of machine B": ("screen_capture", "B"),
        **dict.fromkeys(["状态怎么样", "内存泄漏我在查", "截图我晚点发你", "不要截图", "重启 B 机", "删除 /tmp/a.log"]),
    }
    commands = {sentence: understood(sentence, person) for sentence in expected}
    assert {text: each and (each["shortcut"], each["machine"]) for text, each in commands.items()} == expected


def test_every_skill_agrees_with_its_own_description():
    index = registry.read_folder(registry.BUILTIN / "system_ops", "builtin")
    assert (len(index.skills), index.problems) == (10, [])
    assert [fault for skill in index.skills for fault in checking.check(skill.folder)] == []
