"""One trial: feed the matters in, crash things round by round, let the rest finish, and count."""

import json
import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

import requests

from sandbox.faults.company import PROBER, Company, company_with
from sandbox.faults.counting import UNANSWERED, Tally
from sandbox.faults.crowd import Crowd
from sandbox.faults.deployments import Deployment, deploy
from sandbox.faults.plans import Plan
from sandbox.faults.wire import Mishap, UnreliableFeishu, UnreliableModel
from sandbox.servers import ServerError

# A trial gives up when nothing has moved for this long.
PATIENCE = 120
SEND_PATIENCE = 5
DOWN_SECONDS = 2


@dataclass(frozen=True)
class Round:
    crashed: Sequence[str]
    unanswered: int
    crashed_at: float
    restarted_at: float
    # From the restart until a new incident has been asked about, reminded of and answered.
    seconds_to_work: float


@dataclass
class Result:
    rounds: list[Round] = field(default_factory=list)
    breaches: dict[str, list[str]] = field(default_factory=dict)
    figures: dict[str, int] = field(default_factory=dict)
    # From a restart until a message that its crash cut short was tried again.
    seconds_to_resend: list[float] = field(default_factory=list)


def run(plan: Plan, folder: Path, seed: int) -> Result:
    company = company_with(plan.matters, random.Random(seed))
    with ExitStack() as stack:
        feishu = stack.enter_context(UnreliableFeishu())
        model = stack.enter_context(UnreliableModel(random.Random(seed)))
        variables = {
            "QINGHAI_API_RATE": "0",
            "OPENAI_BASE_URL": model.base_url,
            "OPENAI_API_KEY": "trial",
            "QINGHAI_MODEL_DAILY_TOKENS": "999999999",
        }
        variables["QINGHAI_MODEL"] = "scripted" if plan.has_model else ""
        deployment = stack.enter_context(deploy(plan.layout, folder, feishu, variables))
        result = Trial(plan, company, deployment, feishu, seed).run()
        result.figures["model calls spoiled"] = model.befallen.total()
        return result


class Trial:
    def __init__(self, plan: Plan, company: Company, deployment: Deployment, feishu: UnreliableFeishu, seed: int):
        self._plan, self._company, self._deployment, self._feishu = plan, company, deployment, feishu
        self._chance, self._stop = random.Random(seed), threading.Event()
        self._crowd = Crowd(company, feishu, random.Random(seed))
        members = json.dumps([astuple(member) for member in company.members.values()])
        self._token = self._in_the_install(f"populate(json.loads({members!r}), {plan.wait_seconds})")

    def run(self) -> Result:
        self._deployment.start()
        with ThreadPoolExecutor() as background:
            try:
                self._tasks = [background.submit(self._crowd.act_until, self._stop), background.submit(self._feed)]
                self._wait_until(lambda: len(self._crowd.answers) > 0)
                order = self._chance.sample(self._plan.rounds, len(self._plan.rounds))
                rounds = [self._strike(number, names) for number, names in enumerate(order)]
                self._feishu.mishaps.clear()
                self._wait_until(lambda: not self._unanswered() and self._crowd.is_idle)
                # A repeat would come from something unfinished, so the count is final only when nothing is.
                self._wait_until(self._has_finished)
            finally:
                self._stop.set()
        return self._count(rounds)

    def _feed(self) -> None:
        due = (datetime.now(UTC) - timedelta(hours=1)).isoformat()
        for matter, owner in self._company.owners.items():
            self._put(matter, owner=owner.id, due=due)

    def _put(self, matter: str, **fields: str) -> None:
        """Like any client of an API, it tries again until it is told that the item was accepted."""
        url, headers = f"{self._deployment.web.url}/api/v1/items/{matter}/", {"Authorization": f"Token {self._token}"}
        while not self._stop.is_set():
            with suppress(requests.RequestException):
                if requests.put(url, json={"title": matter, **fields}, headers=headers, timeout=PATIENCE).ok:
                    return
            self._stop.wait(0.3)

    def _strike(self, number: int, names: Sequence[str]) -> Round:
        self._feishu.mishaps.extend(self._chance.sample(list(Mishap), len(Mishap)))
        unanswered = self._unanswered()
        crash = self._feishu.during_the_next_send(lambda: self._deployment.crash(names))
        if not wait([crash], SEND_PATIENCE).done:
            self._raise_an_incident(f"{PROBER}{number}bait")
        if not wait([crash], PATIENCE).done:
            raise ServerError("Qinghai has stopped sending.")
        time.sleep(DOWN_SECONDS)
        restarted = time.time()
        self._deployment.start(names)
        self._crowd.redeliver(10)
        probe = f"{PROBER}{number}"
        self._raise_an_incident(probe)
        self._wait_until(lambda: probe in self._crowd.answers)
        return Round(names, unanswered, crash.result(), restarted, time.time() - restarted)

    def _raise_an_incident(self, matter: str) -> None:
        fields = {"owner": PROBER, "kind": "incident", "priority": "critical"}
        threading.Thread(target=self._put, args=[matter], kwargs=fields).start()

    def _unanswered(self) -> int:
        owners = self._company.owners.items()
        return sum(owner.habit not in UNANSWERED and matter not in self._crowd.answers for matter, owner in owners)

    def _has_finished(self) -> bool:
        self._report = json.loads(self._in_the_install("report()"))
        return not self._report["left"]

    def _wait_until(self, is_so: Callable[[], bool]) -> None:
        """Gives up quietly, because the count says better what did not happen."""
        progress, since = None, time.monotonic()
        while not is_so() and time.monotonic() - since < PATIENCE:
            self._deployment.check_alive()
            for task in self._tasks:
                if task.done():
                    task.result()
            # Capped, so that a product that never stops sending cannot keep a trial going.
            now = len(self._crowd.answers), min(len(self._feishu.messages), 10 * self._plan.matters)
            progress, since = now, since if now == progress else time.monotonic()
            time.sleep(0.1)

    def _in_the_install(self, call: str) -> str:
        return self._deployment.install.shell(f"import json; from sandbox.faults import records; records.{call}")[-1]

    def _count(self, rounds: list[Round]) -> Result:
        tally, crowd = Tally(self._company, self._feishu, self._crowd, self._plan.wait_seconds), self._crowd
        of_senders = [each for each in rounds if self._deployment.senders.intersection(each.crashed)]
        unprobed = [each for number, each in enumerate(rounds) if f"{PROBER}{number}" not in crowd.answers]
        breaches = {
            "lost": list(tally.lost(dict(self._report["reasons"]))),
            "repeated": list(tally.repeated([(each.crashed_at, each.restarted_at) for each in of_senders])),
            "over a limit": list(tally.over_a_limit()),
            "sent after an answer": list(tally.after_an_answer()),
            "left unfinished": self._report["left"] + [f"no work after {each.crashed}" for each in unprobed],
        }
        figures = {
            "messages": len(self._feishu.messages),
            "matters escalated": len(tally.escalated()),
            "answers": len(crowd.answers),
            "escalations overtaken by an answer": sum(answer.has_clear_wire for answer in crowd.answers.values()),
            "events redelivered": crowd.redelivered,
            "sends spoiled": len(self._feishu.befallen),
            "sends cut short by a crash": sum(attempt.is_cut_short for attempt in self._feishu.attempts),
            "resent under the same key": len(tally.resent()),
        }
        return Result(rounds, breaches, figures, list(_seconds_to_resend(tally, of_senders)))


def _seconds_to_resend(tally: Tally, rounds: list[Round]) -> Iterator[float]:
    for taken, again in tally.resent():
        # The last restart, since a later crash may have come between them.
        restarts = [each.restarted_at for each in rounds if each.crashed_at <= again.at]
        if taken.is_cut_short and restarts:
            yield max(0, again.at - restarts[-1])
