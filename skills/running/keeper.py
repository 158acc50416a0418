"""The process between Qinghai and a skill's child.

Its input closes when Qinghai wants the run ended, and also when Qinghai dies. It then ends all that the skill started.
A thread in the child could not promise that, since the skill's code may never let another thread run.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress

PR_SET_CHILD_SUBREAPER = 36


def command(module: str) -> list[str]:
    """Runs that module's `main` with our own import path, which the commands that a skill starts do not inherit."""
    start = f"import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from {module} import main; main()"
    return [sys.executable, "-X", "utf8", "-c", start, *map(os.path.abspath, filter(None, sys.path))]


def main() -> None:
    if sys.platform == "linux":
        import ctypes

        # A process that detaches itself becomes our child, so that it can still be found.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    scratch = os.fsdecode(sys.stdin.buffer.readline().rstrip(b"\n"))
    order = sys.stdin.buffer.readline()
    child = subprocess.Popen(command("skills.running.child"), stdin=subprocess.PIPE)
    is_over, is_dismissed = threading.Event(), threading.Event()

    def wait_for_child() -> None:
        child.communicate(order)
        is_over.set()

    def wait_for_dismissal() -> None:
        sys.stdin.buffer.read()
        is_dismissed.set()
        is_over.set()

    for wait in (wait_for_child, wait_for_dismissal):
        threading.Thread(target=wait, daemon=True).start()
    is_over.wait()
    # What a finished skill leaves running is meant to stay: it may have restarted a service.
    if child.returncode == 0:
        os._exit(0)
    end_descendants(os.getpid())
    if is_dismissed.is_set():
        shutil.rmtree(scratch, ignore_errors=True)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def end_descendants(pid: int) -> None:
    import psutil

    ended: set[psutil.Process] = set()
    # Looks again, since one of them may have started another meanwhile.
    with suppress(psutil.Error):
        while found := set(psutil.Process(pid).children(recursive=True)) - ended:
            for process in found:
                with suppress(psutil.Error):
                    process.kill()
            ended |= found
