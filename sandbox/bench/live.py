"""The product on real processes, on the benchmark's own database, and the things that people do to it."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import requests
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from rest_framework.authtoken.models import Token

from sandbox.bench.company import person_id
from sandbox.feishu import FeishuStandIn, Message
from sandbox.feishu.long_connection import ACK_SECONDS
from sandbox.servers import Install, Qinghai
from stages.models import Heartbeat

T = TypeVar("T")
WORKERS = 2
PATIENCE = 300


def wait_for(what: str, look: Callable[[], T | None], every: float = 0.02) -> T:
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        if time.monotonic() > deadline:
            raise CommandError(f"Gave up waiting for {what} after {PATIENCE} s.")
        time.sleep(every)
    return found


def setup() -> str:
    return f"PostgreSQL, Redis and {WORKERS} workers" if settings.REDIS_URL else "embedded"


@dataclass(frozen=True)
class Live:
    """Each action takes a person's number, and returns the seconds until Feishu had its result."""

    feishu: FeishuStandIn
    servers: list[Qinghai]
    api_token: str

    @property
    def url(self) -> str:
        return self.servers[0].url

    def emergency(self, owner: int) -> float:
        item = {"kind": "incident", "priority": "critical", "title": "支付服务不可用", "owner": person_id(owner)}
        return self.until_message(owner, lambda: self.call("PUT", f"/api/v1/items/INC-{owner}/", item))

    def end_the_grace(self) -> None:
        """A change of policy starts a scan, which finds every task of `late_tasks` newly late."""
        self.call("PATCH", "/api/v1/policy/", {"overdue_grace_hours": 2})

    def reply(self, person: int) -> float:
        return self.until_message(person, lambda: self.feishu.push(self.feishu.message_event(f"ou_{person}", "你好")))

    def press(self, card: Message) -> float:
        """Presses "It is done". With no answer, it counts as all the time that Feishu allows."""
        event = self.feishu.press_event(card.open_id, card, self.feishu.controls(card.content)[0])
        start, response = time.perf_counter(), None
        with suppress(TimeoutError):
            response = self.feishu.push(event).response
        if response is None:
            return ACK_SECONDS
        if response["toast"]["type"] != "success":
            raise CommandError(f"A press was refused, so its time would mean nothing: {response['toast']['content']}")
        return time.perf_counter() - start

    def call(self, method: str, address: str, body: dict[str, Any]) -> None:
        headers = {"Authorization": f"Token {self.api_token}"}
        requests.request(method, self.url + address, json=body, headers=headers, timeout=60).raise_for_status()

    def until_message(self, person: int, cause: Callable[[], object]) -> float:
        """For someone who has had no message yet. The end is the stand-in's own time, so looking late adds nothing."""
        start = time.time()
        cause()
        sent = wait_for("a message", lambda: [each for each in self.feishu.chat(f"ou_{person}") if each.from_bot])
        return sent[0].at.timestamp() - start


@contextmanager
def running(**variables: str) -> Iterator[Live]:
    """`qinghai run`; or, given Redis, a web process, one for scheduler and listener, and several workers."""
    token = Token.objects.create(user=User.objects.create_user("bench", is_superuser=True))
    layout = [("web",), ("scheduler", "listener"), *[("worker",)] * WORKERS] if settings.REDIS_URL else [()]
    variables = {
        "DATABASE_URL": settings.DATABASE_URL,
        "REDIS_URL": settings.REDIS_URL,
        "QINGHAI_API_RATE": "0",
        "QINGHAI_WEBHOOK_RATE": "0",
        **variables,
    }
    with FeishuStandIn() as feishu, ExitStack() as stack:
        install = Install(settings.QINGHAI_HOME, feishu, **variables)
        servers = [Qinghai(install, *parts) for parts in layout]
        for server in servers:
            stack.callback(server.kill)
            server.launch()
        for server in servers:
            server.wait_until_ready()
        if install.environment["FEISHU_EVENTS"] == "websocket":
            feishu.wait_until_connected()
        wait_for("the first scan", Heartbeat.objects.filter(name="scan").exists, every=0.2)
        yield Live(feishu, servers, token.key)
        if logged := "".join(line for server in servers for line in server.log.open() if "ERROR" in line):
            raise CommandError(f"The server logged errors, so the figures above may mean nothing:\n{logged[-3000:]}")
