"""Shorthand for tests in which someone asks Qinghai to do things, with the `world` fixture."""

import json

from sandbox.model import calls, completion, in_turn
from tests.story import cards, change

CONFIRM, CANCEL = "确认执行", "取消"


def allow(world, person, role="user"):
    change(world, person, skill_role=role)


def ask(world, person, text):
    """Say something, and return all the text that comes back."""
    return heard(world, person, lambda: world.say(person, text))


def tap(world, person, label=CONFIRM):
    return heard(world, person, lambda: world.tap(person, label))


def heard(world, person, action):
    before = len(cards(world, person))
    action()
    return "\n".join(message.text for message in cards(world, person)[before:] if message.text)


def files(world, person):
    """Each has a `name` and `data`. A picture's name is not sent to Feishu, and reads "image"."""
    return [world.feishu.file_of(each) for each in cards(world, person) if each.msg_type in ("file", "image")]


def shortcut(name, /, machine="", **args):
    return calls(("run_shortcut", {"shortcut": name, "args": args, **({"machine": machine} if machine else {})}))


def agent(*steps):
    """A model's script: each step is a call made by `shortcut` or `calls`, or the words of its answer."""
    return in_turn(*(completion(step) if isinstance(step, str) else step for step in steps))


def last_result(request):
    """What the last tool told the model."""
    return json.loads([message for message in request.body["messages"] if message["role"] == "tool"][-1]["content"])


def relayed(world):
    """Each message that was passed on, as its recipient and the sender's words."""
    return [(line.to, line.text.partition("\n\n")[2]) for line in world.transcript() if line.kind == "relay"]


def passing_on(query, text):
    """A model that looks a colleague up, sends to whoever is returned, and then says what the last result said."""

    def script(request):
        if request.body["messages"][-1]["role"] == "user":
            return shortcut("search_contacts", query=query)
        result = last_result(request)
        if contact_id := result.get("payload", {}).get("contact_id"):
            return shortcut("send_im_message", contact_id=contact_id, text=text)
        return result.get("text") or result["error"]

    return script
