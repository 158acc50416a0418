"""How fast webhooks are taken in, while the workers are dealing with the earlier ones."""

import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from statistics import median
from uuid import uuid4

from django.core.management import CommandError

from facts.models import Fact, InboxEntry, Source
from sandbox.bench.figures import figure
from sandbox.bench.live import running, setup, wait_for
from sandbox.bench.matters import round_the_clock_company
from sandbox.feishu import webhook
from sandbox.gitlab import GitLabStandIn

SECRET = "bench"
SENDERS, ROUNDS, REQUESTS = 4, 3, 400

Request = tuple[str, dict[str, str]]


def webhooks(people: int) -> Iterator[str]:
    round_the_clock_company(people)
    count = min(REQUESTS, people)
    secrets = dict.fromkeys(("GITLAB_WEBHOOK_TOKEN", "FEISHU_ENCRYPT_KEY", "FEISHU_VERIFICATION_TOKEN"), SECRET)
    senders = {"GitLab": _gitlab(), "Feishu": _feishu()}
    with running(DJANGO_SETTINGS_MODULE="sandbox.bare.settings", FEISHU_EVENTS="webhook", **secrets) as live:
        yield f"{setup()}; the median of {ROUNDS} rounds of {count} requests, over {SENDERS} connections"
        for name, make in senders.items():
            ours, bare = [], []
            for _ in range(ROUNDS):
                requests = [make() for _ in range(count)]
                bare.append(_rate(live.url, "/bare/store/", requests))
                ours.append(_rate(live.url, f"/webhooks/{name.lower()}/", requests))
                wait_for("the inbox to empty", lambda: not InboxEntry.objects.exists(), every=0.2)
            if Fact.objects.filter(fact_type=Fact.Type.EVENT, source=name.lower()).count() != ROUNDS * count:
                raise CommandError(f"Not every event from {name} was stored, so their rate would mean nothing.")
            share = median(ours) / median(bare)
            yield figure(
                f"{name} webhooks",
                f"{median(ours):.0f} a second, {share:.0%}",
                f"{median(bare):.0f} a second for a bare view and one insert",
                "at least 50%",
                share >= 0.5,
            )


def _gitlab() -> Callable[[], Request]:
    """Pushes to a watched project."""
    gitlab = GitLabStandIn()
    Source.objects.create(kind=Source.Kind.GITLAB, name="GitLab", address=gitlab.path, due_at=None)
    return lambda: (json.dumps(gitlab.push("zhang", "main", "Mend the login")), {"X-Gitlab-Token": SECRET})


def _feishu() -> Callable[[], Request]:
    """Encrypted and signed news of a watched approval."""
    Source.objects.create(kind=Source.Kind.APPROVAL, name="Feishu", address="expenses", due_at=None)
    event = {"type": "approval_instance", "approval_code": "expenses", "status": "APPROVED"}
    return lambda: webhook.request(
        {"uuid": uuid4().hex, "event": event | {"instance_code": uuid4().hex}}, SECRET, SECRET
    )


def _rate(url: str, address: str, requests: list[Request]) -> float:
    def send(share: list[Request]) -> None:
        # Not `requests`, which would cost as much as the view that it measures.
        with closing(HTTPConnection(url.removeprefix("http://"))) as connection:
            for body, headers in share:
                connection.request("POST", address, body.encode(), headers | {"Content-Type": "application/json"})
                response = connection.getresponse()
                if (answer := response.read()) != b"{}":
                    raise CommandError(f"{address} answered {response.status}: {answer[:200]!r}")

    with ThreadPoolExecutor(SENDERS) as pool:
        start = time.perf_counter()
        list(pool.map(send, (requests[first::SENDERS] for first in range(SENDERS))))
        return len(requests) / (time.perf_counter() - start)
