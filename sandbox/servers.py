"""Real processes to try the product on: a private Redis, a private PostgreSQL, and `qinghai run`.

Each listens on loopback only, runs while its `with` block does, and keeps its port and its data over a restart.
"""

import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from sandbox.feishu import FeishuStandIn
from sandbox.isolation import isolated_environment
from sandbox.loopback import HOST

QINGHAI = [sys.executable, "-c", "from qinghai.cli import main; main()"]
PACKAGES = Path(__file__).resolve().parent.parent
PATIENCE = 180


class ServerError(Exception):
    pass


def free_port() -> int:
    """Below the ports that the system hands out, one of which could be taken while its server is down."""
    while True:
        with suppress(OSError), socket.create_server((HOST, random.SystemRandom().randrange(20000, 32000))) as probe:
            return int(probe.getsockname()[1])


def postgres_folder() -> Path | None:
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = installed[-1] if installed else shutil.which("initdb")
    return Path(found).resolve().parent if found else None


def are_installed() -> bool:
    return bool(postgres_folder() and shutil.which("redis-server"))


class Server:
    """A child process, which is ready once it has printed `ready_line`."""

    ready_line: str
    kill_signal = signal.SIGKILL
    process: subprocess.Popen[bytes]

    def __init__(self, command: Sequence[str | Path], log: Path, **options: Any) -> None:
        self.log = log
        self._command, self._options = command, options

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.kill()

    @property
    def is_running(self) -> bool:
        return hasattr(self, "process") and self.process.poll() is None

    def start(self) -> None:
        self.launch()
        self.wait_until_ready()

    def launch(self) -> None:
        """Does not wait, so that several can start side by side."""
        with self.log.open("ab") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(
                self._command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._options
            )

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + PATIENCE
        while self.ready_line not in (printed := self.log.read_bytes()[self._log_start :].decode(errors="replace")):
            if not self.is_running or time.monotonic() > deadline:
                raise ServerError(f"{type(self).__name__} did not start:\n{printed[-2000:]}")
            time.sleep(0.05)

    def kill(self) -> None:
        """A crash: it gets no chance to finish or save anything."""
        if self.is_running:
            self.process.send_signal(self.kill_signal)
            self.process.wait()

    def restart(self) -> None:
        self.kill()
        self.start()


class Redis(Server):
    """Saves nothing, so a restart loses every queued task."""

    ready_line = "Ready to accept connections"

    def __init__(self, folder: Path) -> None:
        port = free_port()
        self.url = f"redis://{HOST}:{port}/0"
        command = ["redis-server", "--bind", HOST, "--port", str(port), "--save", ""]
        super().__init__(command, folder / "redis.log", cwd=folder)


class Postgres(Server):
    """`settings` are the server's own, such as fsync="off". Its data is removed when the block ends."""

    ready_line = "ready to accept connections"
    # Ends every backend at once, with no checkpoint, so the next start is a crash recovery.
    kill_signal = signal.SIGQUIT

    def __init__(self, folder: Path, **settings: str) -> None:
        if not (programs := postgres_folder()):
            raise ServerError("PostgreSQL is not installed.")
        port = free_port()
        self.url = f"postgres://qinghai@{HOST}:{port}/postgres"
        # PostgreSQL refuses to run as root, and its own user may not be let into `folder`.
        self._data = tempfile.TemporaryDirectory(prefix="qinghai-postgres-")
        options: dict[str, Any] = {"cwd": self._data.name}
        if os.geteuid() == 0:
            shutil.chown(self._data.name, "postgres")
            options |= {"user": "postgres", "group": "postgres", "extra_groups": []}
        create = ["-D", ".", "-U", "qinghai", "-A", "trust", "-E", "UTF8", "--locale", "C", "--no-sync"]
        subprocess.run([str(programs / "initdb"), *create], stdout=subprocess.DEVNULL, check=True, **options)
        serve = ["-D", ".", "-h", HOST, "-p", str(port), "-k", ""]
        serve += [f"--{name}={value}" for name, value in settings.items()]
        super().__init__([programs / "postgres", *serve], folder / "postgres.log", **options)

    def __exit__(self, *exc_info: object) -> None:
        self.kill()
        self._data.cleanup()


class Install:
    """A data folder and its settings. It has no model, and is embedded, unless `variables` say otherwise."""

    def __init__(self, home: Path, feishu: FeishuStandIn, **variables: str) -> None:
        home.mkdir(parents=True, exist_ok=True)
        self.home = home
        self.environment = isolated_environment(home) | {
            "PYTHONPATH": str(PACKAGES),
            # Or each of the many starts would compile the project again.
            "PYTHONDONTWRITEBYTECODE": "",
            "FEISHU_BASE_URL": feishu.base_url,
            "FEISHU_ACCOUNTS_URL": feishu.base_url,
            "FEISHU_APP_ID": feishu.app_id,
            "FEISHU_APP_SECRET": feishu.app_secret,
            "FEISHU_EVENTS": "websocket",
            "QINGHAI_MODEL": "",
            **variables,
        }

    def command(self, *arguments: str) -> list[str]:
        """Runs `qinghai` to its end, and returns the lines that it printed."""
        done = subprocess.run(
            [*QINGHAI, *arguments], env=self.environment, cwd=self.home, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise ServerError(f"qinghai {arguments[0]} failed:\n{done.stderr[-2000:]}")
        return done.stdout.splitlines()

    def shell(self, code: str) -> list[str]:
        return self.command("shell", "--no-imports", "--command", code)


class Qinghai(Server):
    """`qinghai run` with only these parts, or with all of them. `url` answers if it has the web part."""

    ready_line = "Qinghai is running"

    def __init__(self, install: Install, *parts: str) -> None:
        port = free_port()
        self.url = f"http://{HOST}:{port}"
        command = [*QINGHAI, "run", "--port", str(port), *(f"--only={part}" for part in parts)]
        log = install.home / f"{'-'.join(parts) or 'all'}-{port}.log"
        super().__init__(command, log, env=install.environment, cwd=install.home)
