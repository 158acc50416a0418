"""Stand-ins that misbehave, and the record of every attempt to send."""

import json
import random
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from connectors.feishu.transport import TIMEOUT_SECONDS
from sandbox import model
from sandbox.faults.company import PROBER
from sandbox.feishu import FeishuStandIn
from sandbox.feishu.api import MESSAGES
from sandbox.feishu.web import Reply, Request

THROTTLED = Reply({"code": 99991400, "msg": "request trigger frequency limit"}, 429, {"x-ogw-ratelimit-reset": "1"})
# Longer than a claim lasts unless it is renewed.
SLOW_MODEL_SECONDS = 25


class Mishap(StrEnum):
    THROTTLED = auto()
    ANSWER_LOST = auto()
    TIMED_OUT = auto()
    TAKEN_AND_TIMED_OUT = auto()
    BAD_GATEWAY = auto()


@dataclass
class Attempt:
    key: str
    to: str
    content: dict[str, Any]
    at: float
    is_taken: bool = False
    is_over_the_rate: bool = False
    # Whether its sender was told, in good time, what became of it.
    is_answered: bool = False
    is_cut_short: bool = False


class UnreliableFeishu(FeishuStandIn):
    def __init__(self) -> None:
        super().__init__()
        self.attempts: list[Attempt] = []
        # Each befalls the next message that has had none, so that a trial does not wait out long back-offs.
        self.mishaps: deque[Mishap] = deque()
        self.befallen: dict[str, Mishap] = {}
        # Called with each attempt. If it returns true, the attempt is throttled.
        self.intercept: Callable[[Attempt], bool] = lambda attempt: False
        self._crashes: deque[Callable[[], None]] = deque()

    def during_the_next_send(self, crash: Callable[[], None]) -> Future[float]:
        """Crash at the worst moment: Feishu has a message, and its sender has not heard so. Gives its time."""
        crashed: Future[float] = Future()

        def strike() -> None:
            began = time.time()
            crash()
            crashed.set_result(began)

        self._crashes.append(strike)
        return crashed

    def respond(self, request: Request) -> Reply | None:
        if (request.method, request.path) != ("POST", MESSAGES):
            return super().respond(request)
        body = json.loads(request.body)
        attempt = Attempt(
            body["uuid"], body["receive_id"].removeprefix("ou_"), json.loads(body["content"]), time.time()
        )
        self.attempts.append(attempt)
        if self.intercept(attempt):
            return THROTTLED
        if attempt.to != PROBER and attempt.key not in self.befallen and (mishap := _take(self.mishaps)):
            self.befallen[attempt.key] = mishap
            return self._spoil(mishap, request, attempt)
        reply = self._pass_on(request, attempt)
        if crash := _take(self._crashes):
            attempt.is_cut_short = True
            crash()
        attempt.is_answered = not attempt.is_cut_short and time.time() - attempt.at < TIMEOUT_SECONDS / 2
        return reply

    def _spoil(self, mishap: Mishap, request: Request, attempt: Attempt) -> Reply | None:
        if mishap in (Mishap.ANSWER_LOST, Mishap.TAKEN_AND_TIMED_OUT):
            self._pass_on(request, attempt)
        if mishap in (Mishap.TIMED_OUT, Mishap.TAKEN_AND_TIMED_OUT):
            time.sleep(TIMEOUT_SECONDS + 1)
        return {Mishap.THROTTLED: THROTTLED, Mishap.BAD_GATEWAY: Reply("Bad Gateway", 502)}.get(mishap)

    def _pass_on(self, request: Request, attempt: Attempt) -> Reply | None:
        reply = super().respond(request)
        assert reply
        attempt.is_taken, attempt.is_over_the_rate = reply.status == 200, reply.status == 429
        return reply


class UnreliableModel(model.ScriptedModel):
    """Says what each brief's purpose says, and understands no reply."""

    def __init__(self, chance: random.Random) -> None:
        super().__init__(self._answer)
        self.befallen: Counter[str] = Counter()
        self._chance = chance

    def _answer(self, request: model.Request) -> model.Reply:
        _facts, is_a_brief, purpose = request.user.rpartition("\nSay: ")
        if not is_a_brief:
            return {"answers": []}
        mishap = self._chance.choices(["", "slow", "throttled", "failed"], [1000, 2, 5, 5])[0]
        if mishap and f"Matter: {PROBER}" not in request.user:
            self.befallen[mishap] += 1
            if mishap != "slow":
                return model.rate_limited(1) if mishap == "throttled" else model.server_error()
            self.stopping.wait(SLOW_MODEL_SECONDS)
        return {"text": purpose}


def _take(queue: deque[Any]) -> Any:
    try:
        return queue.popleft()
    except IndexError:
        return None
