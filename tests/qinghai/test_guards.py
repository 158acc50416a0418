"""Logs, metrics and the limits on requests."""

import io
import json
import logging
import logging.config

import pytest
from prometheus_client.parser import text_string_to_metric_families
from rest_framework.authtoken.models import Token

from connectors.errors import TryLater
from connectors.nesting import DEEPEST
from facts.models import Fact, InboxEntry
from facts.sources.events import store_event
from qinghai import logs
from qinghai.celery import app
from stages.heartbeats import beat
from stages.models import Lease
from tests.factories import UserFactory
from tests.story import asked, at


@pytest.fixture
def logged(settings):
    """The product's logging at its most talkative. Calling it returns the lines so far."""
    handlers, stream = logging.root.handlers[:], io.StringIO()
    logging.config.dictConfig(logs.configuration("DEBUG", "json"))
    logging.root.handlers[0].setStream(stream)
    yield lambda: stream.getvalue().splitlines()
    logging.config.dictConfig(settings.LOGGING)
    logging.root.handlers[:] = handlers


def test_logs_are_json_with_no_secret_and_nobodys_words(logged, settings):
    settings.FEISHU_APP_SECRET, settings.DATABASE_URL = "SECRET-a", "postgres://q:SECRET%2Fb@db/q"
    said = "SECRET 我想辞职"
    addresses = "wss://h/ws?device=1&ticket=SECRET /bot12:SECRET/getUpdates smtp://u:SECRET@h SECRET/b"

    @app.task(name="tests.failing")
    def failing():
        try:
            raise KeyError(said)
        except KeyError as error:
            raise ValueError(said) from error

    failing.apply()
    try:
        raise TryLater(f"Could not connect: {addresses}")
    except TryLater:
        logging.getLogger("outreach.outbox").exception("Refused %s", "SECRET-a", extra={"body": said})
    logging.getLogger("urllib3").warning("Retrying %s with Bearer %s after %r", addresses, "SECRET" * 3, KeyError(said))
    for library in ("openai", "httpx", "websockets.client", "celery.worker.strategy"):
        logging.getLogger(library).info(said)
    logging.getLogger("Lark").error(said)

    lines = logged()
    assert "SECRET" not in "".join(lines)
    task, ours, theirs = map(json.loads, lines)
    assert (task["level"], task["error"]) == ("ERROR", "ValueError")
    assert all(each in task["traceback"] for each in ("KeyError", "in failing"))
    assert "TryLater: Could not connect: wss://h/ws?[hidden]" in ours["traceback"]
    assert theirs["logger"] == "urllib3"


def test_metrics_need_the_token_and_come_from_the_database(world, client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.QINGHAI_METRICS_TOKEN = "for-prometheus"
    assert {client.get("/metrics", headers={"Authorization": each}).status_code for each in ("", "Bearer é")} == {401}
    asked(world)
    beat("scheduler")
    store_event("gitlab", {})
    in_hand = store_event("gitlab", {}, "slow")
    Lease.objects.create(queue="facts_inboxentry.due_at", row=in_hand.pk, until=at("16 13:01"))
    InboxEntry.objects.update(due_at=Fact.objects.first().recorded_at)

    text = client.get("/metrics", headers={"Authorization": "Bearer for-prometheus"}).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    values = {(each.name.removeprefix("qinghai_"), *each.labels.values()): each.value for each in samples}
    assert values["messages", "ordinary", "sent"] == values["concerns", "waiting"] == values["mode", "live"] == 1
    assert (values["stage_due_rows", "events"], values["stage_lag_seconds", "events"]) == (1, 4 * 3600)
    assert values["heartbeat_up", "scheduler"] == 1
    assert "zhang" not in text


@pytest.mark.parametrize(
    ("path", "setting"), [("/api/v1/items/", "QINGHAI_API_RATE"), ("/webhooks/gitlab/", "QINGHAI_WEBHOOK_RATE")]
)
def test_past_the_rate_an_address_is_refused_without_the_database(client, settings, time_machine, path, setting):
    setattr(settings, setting, 2)
    time_machine.move_to(1_800_000_000, tick=False)
    *allowed, refused = (client.post(path) for _ in range(3))
    assert [each.status_code for each in allowed] == [401, 401]
    assert (refused.status_code, refused["Retry-After"]) == (429, "60")
    assert setting in refused.json()["detail"]
    assert client.post(path, REMOTE_ADDR="127.0.0.2").status_code == 401
    time_machine.shift(60)
    assert client.post(path).status_code == 401


@pytest.mark.parametrize("depth", [DEEPEST, DEEPEST + 1, 700])
def test_the_limit_on_nesting(db, client, settings, depth):
    body, is_too_deep = '{"a":' * depth + "1" + "}" * depth, depth > DEEPEST
    token = Token.objects.create(user=UserFactory(is_superuser=True))
    api = client.put("/api/v1/items/T1/", body, "application/json", headers={"Authorization": f"Token {token}"})
    assert (api.status_code, f"{DEEPEST} levels" in api.text) == (400, is_too_deep)
    settings.GITLAB_WEBHOOK_TOKEN = "token"
    client.post("/webhooks/gitlab/", body, "application/json", headers={"X-Gitlab-Token": "token"})
    assert Fact.objects.filter(content__has_key="sha256").exists() == is_too_deep
