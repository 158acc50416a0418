import json
from datetime import UTC, datetime

import pytest

from connectors.feishu.client import send
from connectors.feishu.events import CardPress, IncomingMessage, MalformedEvent, parse_event, picked_time
from sandbox.feishu import controls

NOW = datetime(2026, 3, 2, 2, 0, 0, 250_000, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to(NOW, tick=False)


@pytest.fixture
def message(feishu):
    def envelope(content=None, **fields):
        event = feishu.message_event("ou_li", "好的")
        event["event"]["message"] |= fields | ({} if content is None else {"content": json.dumps(content)})
        return event

    return envelope


@pytest.fixture
def press(feishu):
    def envelope(control, option=None):
        control |= {"behaviors": [{"type": "callback", "value": {"token": "k-17"}}]}
        send("ou_li", "interactive", {"schema": "2.0", "body": {"elements": [control]}}, "u1")
        [sent] = feishu.messages
        return feishu.press_event("ou_li", sent, controls(sent.content)[0], option)

    return envelope


def mention(number, name):
    return {"key": f"@_user_{number}", "name": name, "id": {"open_id": f"ou_{number}"}}


def test_a_direct_reply(feishu):
    event = parse_event(feishu.message_event("ou_li", "明天给", parent_id="om_asked"))

    [said] = feishu.chat("ou_li")
    assert event == IncomingMessage(said.message_id, "ou_li", said.chat_id, True, NOW, "明天给", "om_asked", {})


def test_mentions_become_names(message):
    mentions = [mention(1, "王芳"), mention(10, "Li Lei"), mention(2, "赵敏")]
    event = parse_event(
        message({"text": "@_user_10 和 @_user_1，@_user_23点 @_all @_user_7"}, mentions=mentions, chat_type="group")
    )

    assert event.text == "@Li Lei 和 @王芳，@赵敏3点 @all @_user_7"
    assert event.mentions == {"王芳": "ou_1", "Li Lei": "ou_10", "赵敏": "ou_2"}
    assert not event.is_direct


def test_a_post_is_read_as_text(message):
    paragraphs = [
        [{"tag": "text", "text": "1. 问 "}, {"tag": "at", "user_id": "@_user_1", "user_name": ""}],
        [{"tag": "a", "text": "文档", "href": "https://example.com/d"}, {"tag": "emotion", "emoji_type": "OK"}],
        [{"tag": "code_block", "language": "SH", "text": "make test"}, {"tag": "img", "image_key": "img_1"}],
    ]
    event = parse_event(
        message({"title": "进展", "content": paragraphs}, message_type="post", mentions=[mention(1, "王芳")])
    )

    assert event.text == "进展\n1. 问 @王芳\n[文档](https://example.com/d)[OK]\nmake test"


@pytest.mark.parametrize(
    "wrap", [lambda post: post, lambda post: {"zh_cn": post}, lambda post: {"post": {"en_us": post}}]
)
def test_no_part_of_a_post_is_dropped(message, wrap):
    nodes = [
        {"tag": "at", "user_id": "ou_bot", "user_name": "清海"},
        {"tag": "text", "text": " /todo"},
        {"tag": "img", "image_key": "i"},
    ]
    files = [{"file_key": "f", "file_name": "报价.xlsx"}, {"file_key": "d", "file_name": "旧", "is_folder": True}]
    event = parse_event(message(wrap({"content": [nodes], "files": files}), message_type="post"))

    assert (event.text, event.mentions) == ("@清海 /todo", {"清海": "ou_bot"})
    assert [(each["kind"], each["key"]) for each in event.attachments] == [
        ("image", "i"),
        ("file", "f"),
        ("folder", "d"),
    ]


@pytest.mark.parametrize(
    ("typed", "href"),
    [
        ("li@example.com", "mailto:li@example.com"),
        ("error.log", "http://error.log/"),
        ("https://example.com/报价", "https://example.com/%E6%8A%A5%E4%BB%B7"),
    ],
)
def test_an_address_that_feishu_made_a_link_reads_as_it_was_typed(message, typed, href):
    in_a_post = message({"content": [[{"tag": "a", "text": typed, "href": href}]]}, message_type="post")

    assert parse_event(message({"text": f"[{typed}]({href})"})).text == parse_event(in_a_post).text == typed


@pytest.mark.parametrize(
    ("message_type", "content"),
    [("image", '{"image_key": "i"}'), ("post", '{"content": [[{"tag": "img"}]]}'), ("text", "")],
)
def test_what_cannot_be_read_has_no_text(message, message_type, content):
    envelope = message(message_type=message_type)
    envelope["event"]["message"]["content"] = content

    assert parse_event(envelope).text is None


def test_bots_and_other_kinds_are_ignored(message):
    from_bot = message()
    from_bot["event"]["sender"] = {"sender_type": "bot"}

    assert parse_event(from_bot) is None
    assert parse_event({"header": {"event_type": "im.message.message_read_v1"}}) is None
    assert parse_event({"uuid": "1", "type": "event_callback", "event": {"type": "approval_task"}}) is None


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"message_id": None}, "message_id is missing"),
        ({"chat_id": 7}, "chat_id is a int"),
        ({"create_time": "soon"}, "create_time is not a timestamp"),
        ({"create_time": "9" * 30}, "create_time is not a timestamp"),
        ({"content": "{"}, "content is not JSON"),
        ({"content": "[]"}, "text is not inside a JSON object"),
        ({"mentions": ["王芳"]}, "key is not inside a JSON object"),
        ({"message_type": "post", "content": '{"content": [1]}'}, "paragraph"),
    ],
)
def test_a_malformed_message_names_the_cause(message, fields, cause):
    envelope = message()
    envelope["event"]["message"] |= fields

    with pytest.raises(MalformedEvent, match=cause):
        parse_event(envelope)


def test_a_body_that_is_not_an_object_is_malformed():
    with pytest.raises(MalformedEvent, match="not a JSON object"):
        parse_event([])


def test_a_button_press(feishu, press):
    envelope = press({"tag": "button"})
    event = parse_event(envelope)

    [sent] = feishu.messages
    event_id = envelope["header"]["event_id"]
    assert event == CardPress(event_id, "ou_li", sent.message_id, sent.chat_id, NOW, {"token": "k-17"}, "")
    with pytest.raises(MalformedEvent, match="not a time"):
        picked_time(event)


def test_a_picked_time(press):
    picked = datetime(2026, 3, 4, 7, 30, tzinfo=UTC)
    event = parse_event(press({"tag": "picker_datetime", "initial_datetime": "2026-03-03 10:00"}, picked))

    assert (event.option, picked_time(event)) == ("2026-03-04 15:30 +0800", picked)


def test_a_picked_person(press):
    assert (
        parse_event(press({"tag": "select_person", "options": [{"value": "ou_wang"}]}, "ou_wang")).option == "ou_wang"
    )
