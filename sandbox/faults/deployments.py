"""The two ways to run Qinghai, and what can be crashed in each."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from sandbox.feishu import FeishuStandIn
from sandbox.servers import Install, Postgres, Qinghai, Redis, Server, ServerError

# The listener's child process, which Qinghai replaces by itself.
CONNECTION = "connection"
# The parts that each process runs, by its name.
Layout = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Deployment:
    install: Install
    # In the order in which they have to start.
    servers: dict[str, Server]
    web: Qinghai
    listener: Qinghai
    # Those whose crash can leave a send unrecorded.
    senders: set[str]

    def start(self, names: Sequence[str] = ()) -> None:
        """Those named, or else all that are not running."""
        wanted = [server for name, server in self.servers.items() if name in names or not (names or server.is_running)]
        for server in wanted:
            server.launch()
            if not isinstance(server, Qinghai):
                server.wait_until_ready()
        for server in wanted:
            server.wait_until_ready()

    def crash(self, names: Sequence[str]) -> None:
        for name in names:
            if name != CONNECTION:
                self.servers[name].kill()
                continue
            for child in psutil.Process(self.listener.process.pid).children():
                with suppress(psutil.NoSuchProcess):
                    child.kill()

    def check_alive(self) -> None:
        """There is no supervisor, so a process that gives up on its own fails the trial."""
        for name, server in self.servers.items():
            if not server.is_running:
                raise ServerError(f"{name} ended by itself:\n{server.log.read_text(errors='replace')[-3000:]}")


@contextmanager
def deploy(layout: Layout, folder: Path, feishu: FeishuStandIn, variables: dict[str, str]) -> Iterator[Deployment]:
    """One process runs embedded. Several share a PostgreSQL and a Redis, which are running when this yields."""
    with ExitStack() as stack:
        servers: dict[str, Server] = {}
        if len(layout) > 1:
            # A crash of PostgreSQL alone loses nothing that it has written, so fsync would only slow the trial.
            servers["postgres"] = postgres = stack.enter_context(Postgres(folder, fsync="off"))
            servers["redis"] = redis = stack.enter_context(Redis(folder))
            variables = variables | {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        install = Install(folder, feishu, **variables)
        with_part: dict[str, Qinghai] = {}
        for name, parts in layout.items():
            servers[name] = server = Qinghai(install, *(parts if len(layout) > 1 else ()))
            stack.callback(server.kill)
            with_part |= dict.fromkeys(parts, server)
        senders = {"postgres", *(name for name, parts in layout.items() if "worker" in parts)}
        yield Deployment(install, servers, with_part["web"], with_part["listener"], senders)
