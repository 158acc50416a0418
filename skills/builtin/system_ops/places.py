"""The parts of a machine that no allowed folder opens up."""

import os
import site
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import psutil

import skills

# Their files look ordinary, but are views of the kernel, its devices, and the memory and environment of processes.
VIRTUAL_SYSTEMS = {
    *("proc", "procfs", "sysfs", "devtmpfs", "devfs", "devpts", "cgroup", "cgroup2", "debugfs", "tracefs"),
    *("securityfs", "configfs", "efivarfs", "pstore", "bpf", "mqueue"),
}


class Places:
    """Files and folders, known again under another spelling, through a bind mount or by a hard link."""

    def __init__(self, paths: Iterable[str | Path]) -> None:
        self.paths = {real(path) for path in paths}
        # One that does not exist yet has only its name, whose case Windows and macOS ignore.
        self._names = {str(path).casefold() for path in self.paths}
        self._identities = set(map(_identity, self.paths)) - {None}

    def __contains__(self, path: Path) -> bool:
        return any(map(self.is_one, (path, *path.parents)))

    def is_one(self, path: Path) -> bool:
        return str(path).casefold() in self._names or _identity(path) in self._identities


def real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def status_of(path: Path) -> os.stat_result | None:
    """Of a link itself, not of what it leads to."""
    try:
        return path.lstat()
    except OSError:
        return None


def closed(protected: list[str]) -> Places:
    """Qinghai's data and secrets, the working folders of other runs, and what the kernel shows as files."""
    data = [file for folder in protected for file in Path(folder).glob("*") if not file.is_symlink()]
    working = [each for kind in ("run", "skill") for each in Path(tempfile.gettempdir()).glob(f"qinghai-{kind}-*")]
    virtual = [each.mountpoint for each in psutil.disk_partitions(all=True) if each.fstype in VIRTUAL_SYSTEMS]
    return Places([*protected, *data, *working, *virtual, *(["/proc", "/sys", "/dev"] if os.name == "posix" else [])])


def code(skill_folders: list[str], commands: list[list[str]]) -> Places:
    """Wherever a new or changed file would be run by Qinghai with nobody having approved it."""
    python = [
        str(Path(skills.__file__).parent.parent),
        sys.prefix,
        sys.base_prefix,
        site.getusersitepackages(),
        *sys.path,
    ]
    words = [word for command in commands for word in command if Path(word).is_absolute()]
    scripts = [word for word in words if not Path(word).is_dir()]
    # A Python script imports what lies beside it.
    scripts += [str(real(script).parent) for script in scripts if script.endswith(".py")]
    return Places([*filter(None, [*python, *os.get_exec_path()]), *scripts, *_with_linked(skill_folders)])


def _with_linked(folders: list[str]) -> set[Path]:
    """A skill may be a link to a folder elsewhere."""
    found: set[Path] = set()
    waiting = set(map(real, folders))
    while waiting:
        found.add(folder := waiting.pop())
        inside = (Path(parent, name) for parent, below, files in os.walk(folder) for name in below + files)
        waiting |= {real(path) for path in inside if path.is_symlink()} - found
    return found


def _identity(path: Path) -> tuple[int, int] | None:
    status = status_of(path)
    # Some network drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status and status.st_ino else None
