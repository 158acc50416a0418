"""Running one job on this machine, and holding it to its limits."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from django.utils import translation
from django.utils.translation import gettext as _

from skills.running import keeper, limits
from skills.running.collecting import collect
from skills.running.importing import is_builtin
from skills.running.job import Job, Outcome
from skills.running.surroundings import environment, own_places

LOOK_SECONDS = 0.2
ENDING_SECONDS = 5


def execute(job: Job, should_stop: Callable[[], bool]) -> Outcome:
    with (
        translation.override(job.person["language"]),
        tempfile.TemporaryDirectory(prefix="qinghai-run-", ignore_cleanup_errors=True) as name,
    ):
        if should_stop():
            return stopped_unstarted()
        scratch = Path(name).resolve()
        try:
            write_files(scratch / "work", job.supplies.files)
            process = _start(job, scratch)
        except (OSError, ValueError) as error:
            return could_not_start(error)
        with _ended_afterwards(process):
            _hand_over(process, job, scratch)
            cut_short = _watch(process, job.seconds, scratch / "printed", should_stop)
        return cut_short or collect(scratch / "answer", scratch / "printed")


def stopped_unstarted() -> Outcome:
    return Outcome("stopped", _("Stopped before it started."))


def could_not_start(error: Exception) -> Outcome:
    return Outcome("failed", _("The skill could not be started: %(cause)s") % {"cause": error})


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True)
    for name, content in files.items():
        path = (folder / name).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise ValueError(_("%(name)s would lie outside its folder.") % {"name": name})
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _start(job: Job, scratch: Path) -> "subprocess.Popen[bytes]":
    # In a group of its own, so that a Ctrl-C meant for us does not end the keeper before it has done its job.
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    with (scratch / "printed").open("ab") as printed:
        return subprocess.Popen(
            keeper.command(keeper.__name__),
            stdin=subprocess.PIPE,
            stdout=printed,
            stderr=printed,
            cwd=scratch / "work",
            env=environment(job.person["language"]),
            start_new_session=True,
            creationflags=flags,
        )


def _hand_over(process: "subprocess.Popen[bytes]", job: Job, scratch: Path) -> None:
    """Through the pipe, because a built-in skill's settings may hold a password."""
    order = {
        "folder": str(job.folder.resolve()),
        "function": job.function,
        "args": job.args,
        "person": job.person,
        "settings": job.supplies.settings | (own_places() if is_builtin(job.folder) else {}),
        "answer_file": str(scratch / "answer"),
    }
    assert process.stdin
    with suppress(OSError):
        process.stdin.write(b"%b\n%b\n" % (os.fsencode(scratch), json.dumps(order).encode()))
        process.stdin.flush()


def _watch(
    process: "subprocess.Popen[bytes]", seconds: float, printed: Path, should_stop: Callable[[], bool]
) -> Outcome | None:
    """Returns None once the process has ended by itself, or the outcome of cutting it short."""
    deadline = time.monotonic() + seconds
    while True:
        has_ended = _ends_within(process, LOOK_SECONDS)
        if printed.stat().st_size > limits.PRINTED_BYTES:
            return _over_limit(_("it printed more than %d MB") % (limits.PRINTED_BYTES // limits.MEGABYTE))
        if has_ended:
            return None
        if time.monotonic() > deadline:
            return _over_limit(_("it took more than %s seconds") % f"{seconds:g}")
        if _memory_of(process.pid) > limits.MEMORY_BYTES:
            return _over_limit(_("it used more than %d MB of memory") % (limits.MEMORY_BYTES // limits.MEGABYTE))
        if should_stop() and process.poll() is None:
            return Outcome("stopped", _("Stopped. What it had already done is not undone."))


def _over_limit(reason: str) -> Outcome:
    text = _("The skill was ended because %(reason)s. It may have done part of its work.")
    return Outcome("unknown", text % {"reason": reason})


def _ends_within(process: "subprocess.Popen[bytes]", seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


def _memory_of(pid: int) -> int:
    """Measured, because an rlimit is missing on Windows and would stay on any service that the skill starts."""
    total = 0
    with suppress(psutil.Error):
        for each in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                total += each.memory_info().rss
    return total


@contextmanager
def _ended_afterwards(process: "subprocess.Popen[bytes]") -> Iterator[None]:
    try:
        yield
    finally:
        assert process.stdin
        with suppress(OSError):
            process.stdin.close()
        if not _ends_within(process, ENDING_SECONDS):
            keeper.end_descendants(process.pid)
            process.kill()
            process.wait()
        # In case something killed the keeper itself.
        if process.returncode and sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
