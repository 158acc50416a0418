import json
from base64 import b64encode
from copy import deepcopy
from hashlib import sha256
from uuid import uuid4

import pytest
from Crypto.Cipher import AES
from Crypto.Util.Padding import pad
from django.test import Client
from django.utils import timezone

from concerns.models import Concern
from connectors.feishu.webhook import decrypt
from facts.models import Fact, Source
from facts.models.directory import SeenSignature
from people.models import Leave
from qinghai import webhooks
from tests.story import asked, at, cards, concern

KEY, TOKEN = "our encrypt key", "our verification token"
CHALLENGE = {"type": "url_verification", "challenge": "say this back"}
UNKNOWN = {"schema": "2.0", "header": {"event_id": "1", "event_type": "vc.meeting.join_meeting_v1"}, "event": {}}


@pytest.fixture(autouse=True)
def webhook_mode(settings, db):
    settings.FEISHU_EVENTS, settings.FEISHU_ENCRYPT_KEY, settings.FEISHU_VERIFICATION_TOKEN = "webhook", KEY, TOKEN


def sealed(envelope, key=KEY, token=TOKEN):
    envelope = deepcopy(envelope)
    envelope.get("header", envelope)["token"] = token
    cipher = AES.new(sha256(key.encode()).digest(), AES.MODE_CBC)
    encrypted = cipher.iv + cipher.encrypt(pad(json.dumps(envelope).encode(), 16))
    return json.dumps({"encrypt": b64encode(encrypted).decode()})


def signed(body, key=KEY, age=0, timestamp=None):
    timestamp, nonce = timestamp or str(int(timezone.now().timestamp()) - age), uuid4().hex
    signature = sha256(f"{timestamp}{nonce}{key}{body}".encode()).hexdigest()
    return body, {"X-Lark-Request-Timestamp": timestamp, "X-Lark-Request-Nonce": nonce, "X-Lark-Signature": signature}


def post(body, headers=None):
    return Client(enforce_csrf_checks=True).post("/webhooks/feishu/", body, "application/json", headers=headers)


def test_it_decrypts_feishus_published_example():
    assert decrypt("P37w+VZImNgPEO1RBhJ6RtKl7n6zymIbEG1pReEzghk=", "test key") == b"hello world"


def test_the_challenge_is_answered_signed_or_not():
    body = sealed(CHALLENGE)
    assert post(body).json() == post(*signed(body)).json() == {"challenge": "say this back"}


def test_an_unsigned_request_learns_nothing_of_why_it_failed():
    bodies = [sealed(CHALLENGE, token="wrong"), sealed(CHALLENGE, key="wrong"), sealed(UNKNOWN), "[" * 100_000, "{}"]
    ((status, cause),) = {(response.status_code, response.json()["detail"]) for response in map(post, bodies)}
    assert status == 401
    assert "unsigned" in cause


def test_a_press_is_answered_with_its_toast_and_card_and_cannot_be_replayed(world):
    asked(world)
    card = cards(world, "zhang")[0]
    done = next(each for each in world.feishu.controls(card.content) if each["behaviors"][0]["value"]["do"] == "done")
    request = signed(sealed(world.feishu.press_event("ou_zhang", card, done)))
    answer = post(*request).json()
    world.feishu.apply_response(card, answer)
    assert (answer["toast"]["type"], concern().state) == ("success", Concern.State.CLOSED)
    assert card.current_content != card.content
    replay = post(*request)
    assert (replay.status_code, "replay" in replay.json()["detail"]) == (409, True)


@pytest.mark.slow
def test_a_redelivery_hours_later_is_accepted_and_acted_on_once(world):
    Source.objects.create(name="请假", kind="leave", poll_minutes=1440)
    world.settle()
    leave = world.feishu.approvals.grant_leave("L1", "ou_wang", at("19 09:00"), at("19 18:00"))[0]
    bodies = [sealed(world.feishu.message_event("ou_zhang", "在吗")), sealed(leave)]
    for moment in ("16 09:00", "16 15:00"):
        world.run_until(at(moment))
        assert [post(*signed(body)).status_code for body in bodies] == [200, 200]
    world.settle()
    assert (Fact.objects.filter(source="feishu").count(), len(cards(world, "zhang")), Leave.objects.count()) == (
        2,
        1,
        1,
    )
    world.run_until(at("17 09:00"))
    post(*signed(bodies[0]))
    assert SeenSignature.objects.count() == 1


def test_the_last_redelivery_is_taken_even_with_its_first_signature(feishu):
    request = signed(sealed(feishu.message_event("ou_zhang", "做完了")), age=15 + 5 * 60 + 3600 + 6 * 3600)
    assert [post(*request).status_code for _ in range(2)] == [200, 409]


def test_a_request_that_we_failed_on_may_be_sent_again(monkeypatch):
    request = signed(sealed(UNKNOWN))
    with monkeypatch.context() as broken:
        broken.setattr(webhooks, "receive_feishu_event", lambda envelope: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            post(*request)
    assert post(*request).status_code == 200


@pytest.mark.parametrize(
    ("make", "status", "cause"),
    [
        (lambda event: (sealed(event), {}), 401, "unsigned"),
        (lambda event: signed(sealed(event), key="wrong"), 401, "signature does not match"),
        (lambda event: (sealed(event), signed(sealed(event))[1]), 401, "signature does not match"),
        (lambda event: (sealed(event), {"X-Lark-Signature": "é"}), 401, "signature does not match"),
        (lambda event: signed(sealed(event), age=9 * 3600), 401, "stale"),
        (lambda event: signed(sealed(event), age=-600), 401, "stale"),
        (lambda event: signed(sealed(event), timestamp="noon"), 400, "not a time"),
        (lambda event: signed(sealed(event), timestamp="9" * 40), 400, "not a time"),
        (lambda event: signed(sealed(event, token="")), 401, "FEISHU_VERIFICATION_TOKEN"),
        (lambda event: signed('{"encrypt": "c2hvcnQ="}'), 400, "cannot be decrypted"),
        (lambda event: signed('{"encrypt": 1}'), 400, "cannot be decrypted"),
        (lambda event: signed("[]"), 400, "not a JSON object"),
        (lambda event: signed(" " * 3_000_000), 413, "too large"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(feishu, make, status, cause):
    response = post(*make(feishu.message_event("ou_zhang", "做完了")))
    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert not Fact.objects.exists()


def test_other_ways_of_writing_the_timestamp_are_read():
    now = timezone.localtime()
    for timestamp in (str(int(now.timestamp() * 1000)), f"{now:%Y-%m-%d %H:%M:%S}.123456789 +0800 CST m=+52.1"):
        assert post(*signed(sealed(UNKNOWN), timestamp=timestamp)).status_code == 200


def test_a_malformed_event_is_accepted_and_kept_without_the_token():
    broken = {"header": {"event_type": "im.message.receive_v1"}, "event": {}}
    assert post(*signed(sealed(broken))).status_code == 200
    assert Fact.objects.get().content == broken


@pytest.mark.parametrize(
    ("name", "value", "status"),
    [("FEISHU_EVENTS", "websocket", 404), ("FEISHU_ENCRYPT_KEY", "", 403), ("FEISHU_VERIFICATION_TOKEN", "", 403)],
)
def test_the_route_is_off_until_it_is_fully_set_up(settings, name, value, status):
    setattr(settings, name, value)
    response = post(*signed(sealed(UNKNOWN)))
    assert (response.status_code, name in response.json()["detail"]) == (status, True)
