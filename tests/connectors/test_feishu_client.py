import json
from datetime import UTC, datetime, timedelta

import pytest

from connectors.errors import BadContent, CardGone, MaybeTaken, TryLater, Unreachable
from connectors.feishu import transport
from connectors.feishu.client import patch_card, send, sent_since
from connectors.feishu.markup import MAX_CARD_BYTES, card_bytes

NOW = datetime(2026, 3, 2, 2, 0, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to(NOW, tick=False)
    return time_machine


def card(text="进展如何？"):
    button = {
        "tag": "button",
        "text": {"tag": "plain_text", "content": "已完成"},
        "behaviors": [{"type": "callback", "value": {"token": "k-17"}}],
    }
    elements = [{"tag": "markdown", "content": text}, button]
    return {"schema": "2.0", "config": {"update_multi": True}, "body": {"elements": elements}}


def say(text="你好", uuid="u1", to="ou_li"):
    return send(to, "text", {"text": text}, uuid)


def test_a_sent_message_has_feishus_receipt(feishu):
    receipt = say()

    [message] = feishu.messages
    assert (message.open_id, message.text, message.uuid) == ("ou_li", "你好", "u1")
    assert (receipt.message_id, receipt.chat_id, receipt.created_at) == (message.message_id, message.chat_id, NOW)


def test_a_card_can_be_patched_for_fourteen_days(feishu, clock):
    receipt = send("ou_li", "interactive", card(), "u1")
    clock.shift(timedelta(days=14))
    patch_card(receipt.message_id, card("谢谢"))
    clock.shift(1)

    with pytest.raises(CardGone, match="14 days"):
        patch_card(receipt.message_id, card("太晚了"))
    assert (feishu.messages[0].text, feishu.messages[0].current_text) == ("进展如何？\n已完成", "谢谢\n已完成")


def test_an_unknown_card_is_gone(feishu):
    with pytest.raises(CardGone):
        patch_card("om_no/such", card())


def test_a_message_whose_reply_was_lost_can_be_found_by_its_button(feishu):
    chat_id = say().chat_id
    feishu.lose_next_reply()

    with pytest.raises(MaybeTaken):
        send("ou_li", "interactive", card(), "u2")

    found = sent_since(chat_id, NOW)[-1]
    assert found.message_id == feishu.messages[-1].message_id
    assert "k-17" in found.content
    assert "进展如何？" in found.content


def test_sent_since_reads_every_page_and_keeps_only_the_bots_messages(feishu, clock):
    chat_id = say("too early", "early").chat_id
    for number in range(30):
        clock.shift(1)
        say(str(number), str(number))
        feishu.message_event("ou_li", "好的")
    say("someone else", "other", to="ou_wang")

    found = sent_since(chat_id, NOW + timedelta(seconds=1))

    assert [json.loads(message.content)["text"] for message in found] == [str(number) for number in range(30)]


def test_an_expired_token_is_replaced(feishu):
    say()
    feishu.expire_tokens()
    say(uuid="u2")

    assert len(feishu.messages) == 2


def test_a_refused_token_is_replaced_only_once(feishu):
    say()
    for _ in range(2):
        feishu.answer_next("messages", {"code": 99991663, "msg": "invalid"}, 400)

    with pytest.raises(TryLater, match="token"):
        say(uuid="u2")
    assert len(feishu.messages) == 1


def test_a_token_is_reused_but_not_for_another_secret(feishu, settings):
    say()
    feishu.answer_next("token", {"code": 10014, "msg": "app secret invalid"})
    say(uuid="u2")
    settings.FEISHU_APP_SECRET = "wrong"

    with pytest.raises(TryLater, match="secret invalid"):
        say(uuid="u3")
    assert len(feishu.messages) == 2


@pytest.mark.parametrize(("body", "status"), [("<h1>Bad Gateway</h1>", 502), ({"code": 2200}, 500), ({"code": 0}, 200)])
def test_a_fault_while_fetching_the_token_means_nothing_was_sent(feishu, monkeypatch, body, status):
    monkeypatch.setattr(transport, "_tokens", {})
    feishu.answer_next("token", body, status)

    with pytest.raises(TryLater, match="No access token"):
        say()


def test_a_refused_connection_means_nothing_was_sent(feishu):
    say()
    feishu.down()
    with pytest.raises(TryLater, match=r"^Could not connect"):
        say(uuid="u2")
    feishu.up()
    say(uuid="u2")

    assert len(feishu.messages) == 2


def test_a_read_timeout_may_have_been_taken(feishu, monkeypatch):
    say()
    monkeypatch.setattr(transport._sdk(feishu.base_url)._config, "timeout", 0.2)
    feishu.hang_next("messages")

    with pytest.raises(MaybeTaken, match="in time"):
        say(uuid="u2")


@pytest.mark.parametrize(
    ("name", "value"), [("FEISHU_APP_ID", ""), ("FEISHU_APP_SECRET", ""), ("FEISHU_BASE_URL", "127.0.0.1")]
)
def test_a_bad_setting_is_named(feishu, settings, name, value):
    setattr(settings, name, value)

    with pytest.raises(TryLater, match=name):
        say()


@pytest.mark.parametrize(
    ("body", "status", "error"),
    [
        ("<h1>Bad Gateway</h1>", 502, MaybeTaken),
        ("<h1>Welcome</h1>", 200, MaybeTaken),
        ("<h1>Slow down</h1>", 429, TryLater),
        ([1], 200, MaybeTaken),
        ({"code": 0}, 200, MaybeTaken),
        ({"code": 0, "data": {"message_id": "om_1"}}, 200, MaybeTaken),
        ({"code": 230020, "msg": "busy"}, 503, MaybeTaken),
        ({"code": 1, "msg": "unlisted"}, 200, MaybeTaken),
        ({"code": 1, "msg": "unlisted"}, 400, BadContent),
        ({"code": 230099, "msg": "ErrCode: 11310; ErrMsg: card action is lock"}, 400, TryLater),
    ],
)
def test_odd_answers_count_as_taken_unless_they_prove_otherwise(feishu, body, status, error):
    feishu.answer_next("messages", body, status)

    with pytest.raises(error):
        say()


@pytest.mark.parametrize(
    ("code", "error", "cause"),
    [
        (230013, Unreachable, "availability range"),
        (230053, Unreachable, "turned off"),
        (230028, BadContent, "data-leak"),
        (230049, MaybeTaken, "still sending"),
        (99991672, TryLater, "scope"),
        (99991403, TryLater, "quota"),
    ],
)
def test_a_refusal_names_its_cause(feishu, code, error, cause):
    feishu.refuse("ou_li", code)

    with pytest.raises(error, match=cause) as raised:
        say()
    assert raised.value.code == code


def test_throttling_says_how_long_to_wait(feishu):
    for number in range(50):
        say(uuid=str(number), to=f"ou_{number}")

    with pytest.raises(TryLater) as raised:
        say()
    assert (raised.value.code, raised.value.retry_after) == (99991400, 1)


def test_text_that_cannot_be_encoded_is_bad_content(feishu):
    with pytest.raises(BadContent, match="Unicode"):
        say("\ud83d")


def test_card_bytes_tells_what_fits(feishu):
    heavy = '"汉\n' * 2000
    fits = heavy + "x" * (MAX_CARD_BYTES - card_bytes(card(heavy)))
    send("ou_" + "a" * 32, "interactive", card(fits), "u" * 50)

    with pytest.raises(BadContent, match="too large"):
        send("ou_li", "interactive", card(fits + "x" * 1000), "u2")
    assert card_bytes(feishu.messages[0].content) == MAX_CARD_BYTES
