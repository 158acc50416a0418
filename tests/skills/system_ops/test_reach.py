"""The many ways out of an allowed folder. Each skill is called directly, since a process for each would be slow."""

import os
from types import SimpleNamespace

import psutil
import pytest

from skills.builtin.system_ops import finding
from skills.builtin.system_ops.delete_file.implementation import delete_file
from skills.builtin.system_ops.file_transfer.implementation import get_file, put_file
from skills.builtin.system_ops.find_files.implementation import find_files
from skills.builtin.system_ops.read_file.implementation import read_file
from skills.builtin.system_ops.tail_log.implementation import tail_log
from skills.kit import Context, SkillError

OUTSIDE, CLOSED, CODE = "不在允许访问的文件夹", "不对技能开放", "属于清海会运行的"


@pytest.fixture
def shared(tmp_path):
    shared = tmp_path / "shared"
    for name in (
        *("../shared-too/secret", "../work/upload", "data/key", "app/.env", "kernel/environ", ".ssh/config"),
        *(
            "skills/a/skill.md",
            "linked/skill.md",
            "lib/module.py",
            "bin/tool",
            "job.sh",
            "v1/a.txt",
            "jobs/a.py",
            "jobs/b.py",
            "v2/a.txt",
        ),
    ):
        (shared / name).parent.mkdir(parents=True, exist_ok=True)
        (shared / name).write_text(name)
    links = {"out": "../shared-too", "leak": "../shared-too/secret", "loop": "loop", "home": "data", "current": "v2"}
    for name, target in (links | {"skills/b": "../linked", "../alias": "shared"}).items():
        (shared / name).symlink_to(target)
    (shared / "hard").hardlink_to(shared / "data/key")
    os.mkfifo(shared / "pipe")
    return shared


@pytest.fixture
def context(shared, monkeypatch):
    mounts = [SimpleNamespace(mountpoint=str(shared / "kernel"), fstype="proc")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    monkeypatch.setenv("PATH", str(shared / "bin"))
    monkeypatch.syspath_prepend(shared / "lib")
    settings = {
        "folders": [str(shared.parent / "alias")],
        "commands": [["sh", str(shared / "job.sh"), str(shared / "v1")], ["python", str(shared / "jobs/a.py")]],
        "protected": [str(shared / "data"), str(shared / "db.sqlite3-wal")],
        "skill_folders": [str(shared / "skills")],
        "name": "sent.txt",
    }
    return Context("lead", "李雷", "zh", "Asia/Shanghai", shared.parent / "work", settings)


def contents(shared):
    return {path: path.is_file() and path.read_bytes() for path in shared.parent.rglob("*")}


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("../shared-too/secret", OUTSIDE),
        ("../shared-too/absent", OUTSIDE),
        ("out/secret", OUTSIDE),
        ("loop/../out/secret", OUTSIDE),
        ("data/key", CLOSED),
        ("home/key", CLOSED),
        ("hard", CLOSED),
        ("app/.env", CLOSED),
        ("DB.sqlite3-wal", CLOSED),
        ("kernel/environ", CLOSED),
        ("pipe", "不是普通文件"),
    ],
)
def test_no_skill_gets_there(context, shared, name, refusal):
    before = contents(shared)
    for skill in (read_file, tail_log, get_file, put_file, delete_file, lambda *args: put_file(*args, overwrite=True)):
        with pytest.raises(SkillError, match=refusal):
            skill(context, f"{shared}/{name}")
    for skill in (read_file, tail_log, get_file, delete_file):
        with pytest.raises(SkillError):
            skill(context, name)
    assert contents(shared) == before


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        *((name, CODE) for name in ("skills/a/skill.md", "linked/skill.md", "lib/module.py", "bin/tool", "job.sh")),
        ("jobs/b.py", CODE),
        ("current/a.txt", "经过链接指向"),
    ],
)
def test_what_may_be_read_but_not_changed(context, shared, name, refusal):
    before = contents(shared)
    assert "第 1 到 1 行" in read_file(context, f"{shared}/{name}")
    with pytest.raises(SkillError, match=refusal):
        put_file(context, f"{shared}/{name}", overwrite=True)
    with pytest.raises(SkillError, match=refusal):
        delete_file(context, f"{shared}/{name}")
    assert contents(shared) == before


@pytest.mark.parametrize(
    ("skill", "name", "refusal"),
    [
        (read_file, "leak", OUTSIDE),
        (read_file, "x" * 300, "too long"),
        (read_file, "absent", "不存在"),
        (find_files, "out", OUTSIDE),
        (find_files, "absent", "不存在"),
        (put_file, "leak", OUTSIDE),
        (put_file, ".ssh/authorized_keys", "隐藏"),
        (put_file, "absent/", "不会新建文件夹"),
        (delete_file, "home", CODE),
        (delete_file, "v1", "是文件夹"),
        (delete_file, "v1/*", "不存在"),
    ],
)
def test_other_refusals(context, shared, skill, name, refusal):
    before = contents(shared)
    with pytest.raises(SkillError, match=refusal):
        skill(context, f"{shared}/{name}")
    assert contents(shared) == before


def test_an_allowed_folder_may_itself_be_a_link_and_a_link_out_of_it_may_go(context, shared):
    delete_file(context, f"{shared.parent}/alias/out")
    assert not (shared / "out").is_symlink()
    assert (shared.parent / "shared-too/secret").exists()


def test_finding_by_name_folder_and_age(context, shared):
    os.utime(shared / "v1/a.txt", (0, 0))

    def found(*args, **options):
        return [line.split()[0] for line in find_files(context, *args, **options).splitlines()[1:]]

    old, new = f"{shared}/v1/a.txt", f"{shared}/v2/a.txt"
    assert found("A.T") == [new, old]
    assert found("*.txt", days=7) == found(f"{shared}/current/*.txt") == [new]
    assert found(folder="v1") == found(f"{shared}/v1") == [old]
    with pytest.raises(SkillError, match="有 2 个文件符合"):
        get_file(context, "a.txt")


def test_a_search_that_ran_out_of_time_says_so(context, monkeypatch):
    monkeypatch.setattr(finding, "SEARCH_SECONDS", -1)
    with pytest.raises(SkillError, match="没能全部找完"):
        read_file(context, "job.sh")


@pytest.mark.parametrize("skill", [read_file, tail_log])
def test_a_file_that_is_not_text_is_not_shown_as_text(context, shared, skill):
    (shared / "a.gz").write_bytes(bytes(range(256)) * 10)
    with pytest.raises(SkillError, match="不是文本文件"):
        skill(context, "a.gz")


def test_a_full_disk_leaves_the_old_file_and_nothing_else(context, shared, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    before = contents(shared)
    with pytest.raises(SkillError, match="No space left"):
        put_file(context, f"{shared}/v1/a.txt", overwrite=True)
    assert contents(shared) == before
