"""Shorthand for sending Qinghai more than plain text, with the `world` fixture."""

from qinghai.intake import receive_feishu_event


def words(text):
    return [{"tag": "text", "text": text}]


def send(world, person, msg_type, content, quoting=""):
    """Returns the message's id."""
    event = world.feishu.event_of(f"ou_{person}", msg_type, content, quoting)
    receive_feishu_event(event)
    world.settle()
    return event["event"]["message"]["message_id"]


def post(world, person, content):
    return send(world, person, "post", content)


def captioned(world, person, caption, files):
    """`files` gives the content of each name."""
    listed = [{"file_key": world.feishu.keep_file(name, data), "file_name": name} for name, data in files.items()]
    return post(world, person, {"title": "", "content": [words(caption)], "files": listed})
