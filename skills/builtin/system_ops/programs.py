"""Running another program, within limits on its time and output."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass

from skills.builtin.system_ops import text
from skills.kit import OutcomeUnknown, SkillError
from skills.running.keeper import end_descendants
from skills.running.words import _

# Below the skills' own time limit, so that what a program had printed can still be told.
SECONDS = 100
LOOK_SECONDS = 0.05
SHOWN_CHARACTERS = 2500


@dataclass(frozen=True)
class Ended:
    code: int
    output: str

    @property
    def last_output(self) -> str:
        return self.output if len(self.output) <= SHOWN_CHARACTERS else f"…{self.output[-SHOWN_CHARACTERS:]}"


def run(*arguments: str) -> Ended:
    """With no shell, so each argument arrives as it is."""
    if (program := shutil.which(arguments[0])) is None:
        raise SkillError(_("There is no program %s on this machine's PATH, so nothing was run.") % arguments[0])
    return _run([program, *arguments[1:]])


def run_in_shell(line: str) -> Ended:
    return _run(line)


def _run(command: list[str] | str) -> Ended:
    # A file, because a pipe stays open for as long as any service that the command starts.
    with tempfile.TemporaryFile("a+b") as output:
        try:
            process = subprocess.Popen(
                command,
                shell=isinstance(command, str),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except OSError as error:
            raise SkillError(_("The command could not be started: %s") % error) from error
        cause = _wait(process, output.fileno())
        ended = Ended(process.wait(), "\n".join(text.tail(output).lines).rstrip())
    if cause or ended.code < 0:
        cause = cause or _("It was ended by signal %d.") % -ended.code
        raise OutcomeUnknown(f"{cause}\n{ended.last_output}".strip())
    return ended


def _wait(process: "subprocess.Popen[bytes]", output: int) -> str:
    """Why it had to be ended, or "" if it ended by itself."""
    deadline = time.monotonic() + SECONDS
    while process.poll() is None:
        if os.fstat(output).st_size > text.WINDOW_BYTES:
            _end(process)
            return _("I ended it, because it printed more than %s.") % text.size_in_words(text.WINDOW_BYTES)
        if time.monotonic() > deadline:
            _end(process)
            return _("I ended it, because it took more than %d seconds.") % SECONDS
        with suppress(subprocess.TimeoutExpired):
            process.wait(LOOK_SECONDS)
    return ""


def _end(process: "subprocess.Popen[bytes]") -> None:
    end_descendants(process.pid)
    if sys.platform != "win32":
        # Its group also holds those whose parent has gone.
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
