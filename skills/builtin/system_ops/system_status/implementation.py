import platform
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from skills.builtin.system_ops.text import size_in_words
from skills.running.words import _

SAMPLE_SECONDS = 0.5
NEARLY_FULL = 90
MOST_DISKS, MOST_PROCESSES = 10, 3
# Images and discs are always full.
READ_ONLY = {"squashfs", "iso9660", "udf", "CDFS", "UDF", ""}


@dataclass(frozen=True)
class Process:
    """Without its command line, which may hold a password."""

    name: str
    pid: int
    cpu: float
    memory: int


def system_status(process: str = "") -> str:
    """查看 CPU、内存、磁盘和进程。"""
    # Use of the CPU is the difference between two looks.
    _processes()
    cpu = psutil.cpu_percent(SAMPLE_SECONDS)
    processes, memory = _processes(), psutil.virtual_memory()
    days, seconds = divmod(int(time.time() - psutil.boot_time()), 24 * 3600)
    machine = {"host": platform.node(), "system": platform.system(), "days": days, "hours": seconds / 3600}
    busiest = sorted(processes, key=lambda each: -each.cpu)[:MOST_PROCESSES]
    largest = sorted(processes, key=lambda each: -each.memory)[:MOST_PROCESSES]
    lines = [
        _("%(host)s (%(system)s), up for %(days)d d %(hours).1f h") % machine,
        _("CPU: %(percent).0f%% of %(cores)d cores") % {"percent": cpu, "cores": psutil.cpu_count() or 1},
        _usage(_("Memory"), memory.percent, memory.available, memory.total),
        *list(_disks())[:MOST_DISKS],
        _("Most CPU: %s") % (", ".join(f"{each.name} {each.cpu:.0f}%" for each in busiest if each.cpu) or "-"),
        _("Most memory: %s") % ", ".join(f"{each.name} {size_in_words(each.memory)}" for each in largest),
    ]
    return "\n".join([_whether_running(process, processes), *lines] if process else lines)


def _processes() -> list[Process]:
    seen = [each.info for each in psutil.process_iter(["name", "pid", "status", "cpu_percent", "memory_info"])]
    return [
        Process(each["name"] or "?", each["pid"], each["cpu_percent"] or 0, getattr(each["memory_info"], "rss", 0))
        for each in seen
        # Windows counts idle time as the work of a process 0.
        if each["pid"] and each["status"] != psutil.STATUS_ZOMBIE
    ]


def _whether_running(name: str, processes: list[Process]) -> str:
    found = [f"{each.name} ({each.pid})" for each in processes if name.casefold() in each.name.casefold()]
    if not found:
        return _("No process has “%s” in its name.") % name
    words = {"name": name, "count": len(found), "some": ", ".join(found[:10])}
    return _("Processes with “%(name)s” in their name: %(count)d. %(some)s") % words


def _disks() -> Iterator[str]:
    mounts = [each for each in psutil.disk_partitions() if each.fstype not in READ_ONLY]
    # A container's root is not among its partitions, and one device may be mounted in many places.
    first_of = {each.device: each.mountpoint for each in reversed(mounts)}
    for place in sorted({Path.cwd().anchor, *first_of.values()}):
        with suppress(OSError):
            if Path(place).is_dir():
                disk = psutil.disk_usage(place)
                yield _usage(_("Disk %s") % place, disk.percent, disk.free, disk.total)


def _usage(what: str, percent: float, free: int, total: int) -> str:
    words = {"what": what, "percent": percent, "free": size_in_words(free), "total": size_in_words(total)}
    line = _("%(what)s: %(percent).0f%% used, %(free)s free of %(total)s") % words
    return _("%s (nearly full)") % line if percent >= NEARLY_FULL else line
