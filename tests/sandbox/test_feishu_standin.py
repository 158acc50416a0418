from datetime import UTC, datetime, timedelta

import pytest

from connectors.errors import BadContent, TryLater, Unreachable
from connectors.feishu.client import patch_card, send
from connectors.feishu.markup import inert_markdown
from sandbox.feishu import FeishuStandIn, Refusal, controls, frames

CALLBACK = [{"type": "callback", "value": {"tag": "action", "content": "data, not an element"}}]


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to(datetime(2026, 3, 2, 2, 0, tzinfo=UTC), tick=False)
    return time_machine


def plain(content):
    return {"tag": "plain_text", "content": content}


def card(*elements, **parts):
    return {"schema": "2.0", "config": {"update_multi": True}, "body": {"elements": list(elements)}} | parts


def button(**properties):
    return {"tag": "button", "text": plain("好"), "behaviors": CALLBACK} | properties


def say(uuid, to="ou_li"):
    return send(to, "text", {"text": "你好"}, uuid)


def sent(feishu, content):
    send("ou_li", "interactive", content, f"card-{len(feishu.messages)}")
    return feishu.messages[-1]


def test_a_full_card_shows_its_text_and_controls_in_order(feishu):
    done = button(type="primary_filled", size="small", width="fill", confirm={"title": plain("确定？")})
    link = button(text=plain("查看"), behaviors=[{"type": "open_url", "default_url": "https://example.com"}])
    when = {"tag": "picker_datetime", "placeholder": plain("改期"), "behaviors": CALLBACK}
    who = {"tag": "select_person", "placeholder": plain("转交"), "options": [{"value": "ou_wang"}]}
    columns = [{"tag": "column", "width": "auto", "direction": "horizontal", "elements": [one]} for one in (done, link)]
    message = sent(
        feishu,
        card(
            {"tag": "markdown", "content": inert_markdown("<at id=x> README.md"), "text_size": "notation"},
            {"tag": "div", "text": plain("a &amp; b") | {"text_color": "grey"}, "margin": "4px 0px"},
            {"tag": "hr"},
            {"tag": "column_set", "flex_mode": "flow", "horizontal_spacing": "8px", "columns": columns},
            when,
            who,
            header={"title": plain("登录页"), "subtitle": plain("逾期两天"), "template": "orange"},
            config={"summary": {"content": "预览"}},
        ),
    )

    assert message.text == "登录页\n逾期两天\n<at id=x> README.md\na &amp; b\n好\n查看\n改期\n转交"
    assert controls(message.content) == [done, link, when, who]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (card({"tag": "marquee"}), "200621.*marquee"),
        (card(button(colour="red")), "200621.*colour"),
        (card(button(behaviors=[{"type": "callback", "value": "k-17"}])), "200621.*value"),
        (card(button(text=plain("长" * 101))), "200621.*100"),
        (card({"tag": "picker_datetime"}), "200621.*placeholder"),
        (card({"tag": "column", "elements": []}), "200621.*column"),
        (card({"tag": "action", "actions": [button()]}), "200861"),
        (card({"tag": "markdown", "content": "<at ids=ou_li,nobody></at>"}), "100290.*nobody"),
        (card(*[button()] * 100, {"tag": "hr"}), "11310.*201"),
    ],
)
def test_a_bad_card_is_rejected_with_its_sub_code(feishu, content, cause):
    with pytest.raises(BadContent, match=cause) as raised:
        sent(feishu, content)
    assert (raised.value.code, feishu.messages) == (230099, [])


def test_two_hundred_elements_are_allowed(feishu):
    assert len(controls(sent(feishu, card(*[button()] * 100)).content)) == 100


@pytest.mark.parametrize(
    ("text", "uuid", "code"),
    [("", "u", 230001), ("汉" * 52_000, "u", 230025), ("a", "u" * 51, 99992402)],
    ids=["empty", "large", "long uuid"],
)
def test_a_bad_text_message_is_rejected(feishu, text, uuid, code):
    with pytest.raises(BadContent) as raised:
        send("ou_li", "text", {"text": text}, uuid)
    assert raised.value.code == code


def test_a_patch_needs_update_multi_before_and_after(feishu):
    for before, after in [(card(config={}), card()), (card(), card(config={}))]:
        with pytest.raises(BadContent, match="update_multi"):
            patch_card(sent(feishu, before).message_id, after)


def test_a_uuid_is_remembered_for_an_hour(feishu, clock):
    first = say("u1")
    clock.shift(timedelta(minutes=59))
    assert say("u1") == first
    clock.shift(timedelta(minutes=1))
    assert say("u1") != first
    assert len(feishu.messages) == 2


def test_one_person_gets_five_messages_a_second(feishu, clock):
    for number in range(5):
        say(str(number))
    with pytest.raises(TryLater, match="230020"):
        say("5")
    say("6", to="ou_wang")
    clock.shift(1)
    say("5")

    assert len(feishu.chat("ou_li")) == 6


def test_one_card_takes_five_patches_a_second(feishu):
    message_id = sent(feishu, card()).message_id
    for _ in range(5):
        patch_card(message_id, card())

    with pytest.raises(TryLater, match="230020"):
        patch_card(message_id, card())


def test_the_app_gets_a_thousand_calls_a_minute(feishu, clock):
    tenant = feishu._tenant
    token = tenant.issue_token({"app_id": feishu.app_id, "app_secret": feishu.app_secret})["tenant_access_token"]
    for _ in range(20):
        for _ in range(50):
            tenant.admit(token, "send")
        clock.shift(1)

    with pytest.raises(TryLater) as raised:
        say("u1")
    assert raised.value.retry_after == 40


def test_refusals_last_as_long_as_asked(feishu):
    feishu.refuse("ou_li", 230029)
    feishu.reject_next_card()
    with pytest.raises(Unreachable, match="resigned"):
        say("u1")
    with pytest.raises(Unreachable, match="99992351"):
        say("u1", to="li")
    feishu.accept("ou_li")
    say("u1")
    with pytest.raises(BadContent):
        sent(feishu, card())
    sent(feishu, card())

    assert [message.msg_type for message in feishu.messages] == ["text", "interactive"]


@pytest.mark.parametrize(
    ("control", "option", "cause"),
    [
        (button(disabled=True), None, "disabled"),
        (button(behaviors=[]), None, "no callback"),
        (button(), "ou_wang", "cannot be given"),
        ({"tag": "select_person"}, "ou_wang", "not among"),
    ],
)
def test_a_person_cannot_do_what_the_card_does_not_offer(feishu, control, option, cause):
    with pytest.raises(ValueError, match=cause):
        feishu.press_event("ou_li", sent(feishu, card(control)), control, option)


@pytest.mark.parametrize(
    ("response", "code"),
    [
        ({"text": "好"}, 200672),
        ({"toast": {"type": "fine", "content": "好"}}, 200672),
        ({"card": card()}, 200672),
        ({"card": {"type": "raw", "data": card({"tag": "marquee"})}}, 200673),
        ({"card": {"type": "raw", "data": {"elements": []}}}, 200830),
    ],
)
def test_a_bad_response_leaves_the_card_alone(feishu, response, code):
    message = sent(feishu, card(button()))

    with pytest.raises(Refusal) as raised:
        feishu.apply_response(message, response)
    assert (raised.value.code, message.current_text) == (code, "好")


def test_the_record_survives_a_restart(feishu):
    message = sent(feishu, card(button()))
    feishu.apply_response(message, {"card": {"type": "raw", "data": card(button(text=plain("谢谢")))}})
    feishu.message_event("ou_li", "不客气", parent_id=message.message_id)
    restarted = FeishuStandIn()
    restarted.load(feishu.dump())

    assert restarted.chat("ou_li") == feishu.chat("ou_li")
    assert [(one.from_bot, one.current_text) for one in restarted.chat("ou_li")] == [(True, "谢谢"), (False, "不客气")]


def test_the_sdks_ping_frame_is_understood():
    ping = bytes.fromhex("08001000182a20002a0c0a0474797065120470696e67")

    assert frames.decode(ping) == frames.Frame(frames.CONTROL, {"type": "ping"})
