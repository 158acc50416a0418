"""Drawing a message for Telegram, which has buttons but no pickers, and reading its buttons back."""

from datetime import datetime
from itertools import groupby
from typing import Any

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from connectors.telegram import LONGEST_TEXT, MOST_BUTTONS, Button, Post, length
from outreach import controls, face
from outreach.controls import Control, colleagues_for
from outreach.models import Answer, Message
from people.directory import Account
from people.models import ChannelBinding, Person, Policy
from people.models.layers import Channel
from people.worktime import working_time

MOST_COLLEAGUES = 12
ROOM_FOR_UPDATES = 600


def draw(message: Message) -> Post:
    with translation.override(message.recipient.language):
        matters = face.matters(message)
        # Listing colleagues takes many buttons, so it happens only in a reply about one matter.
        lists_colleagues = bool(message.in_reply_to) and len(matters) == 1
        colleagues = colleagues_for(message, MOST_COLLEAGUES) if lists_colleagues else []
        paragraphs, keyboard = [message.preface], []
        for number, matter in enumerate(matters, 1):
            mark = f"{number}. " if len(matters) > 1 else ""
            effects = [each.effect for each in matter.controls if each.effect and colleagues]
            lines = [mark + matter.title, matter.url, matter.details, matter.words, *effects]
            paragraphs.append("\n".join(filter(None, lines)))
            keyboard += _rows(message, matter.controls, mark, colleagues)
        footer = controls.for_message(message, [matter.intent for matter in matters])
        keyboard += _rows(message, [each for each in footer if each.kind != "person"], "", [])
        links = [matter.url for matter in matters if matter.url]
        return Post("\n\n".join(filter(None, paragraphs)), keyboard, links)


def fits(post: Post) -> bool:
    return length(post.text) <= LONGEST_TEXT - ROOM_FOR_UPDATES and sum(map(len, post.keyboard)) <= MOST_BUTTONS


def _rows(message: Message, offered: list[Control], mark: str, colleagues: list[Account]) -> list[list[Button]]:
    def button(label: str, control: Control, do: str = "", choice: object = "") -> Button:
        # Telegram allows 64 bytes, so rows are named by number. Whoever presses is checked against the message.
        data = f"{message.pk}:{control.value.get('matter', '')}:{do or control.value['do']}:{choice}"
        return Button(mark + label, data)

    rows = []
    for kind, group in groupby(offered, key=lambda control: control.kind):
        if kind == "time":
            (picker,) = group
            days = {0: _("By the end of today"), 1: _("One more working day"), 3: _("Three more working days")}
            rows.append([button(label, picker, choice=count) for count, label in days.items()])
        elif kind == "option":
            rows += [[button(each.label, each)] for each in group]
        elif kind != "person":
            rows.append([button(each.label, each) for each in group])
        elif not colleagues:
            rows += [[button(each.label, each, do="choose")] for each in group]
        else:
            for picker in group:
                label = _("waiting for %(name)s") if picker.value["do"] == "blocked" else _("handed to %(name)s")
                choices = [button(label % {"name": each.name}, picker, choice=each.binding_id) for each in colleagues]
                rows += [choices[start : start + 3] for start in range(0, len(choices), 3)]
    return rows


def read_button(data: str, person: Person) -> dict[str, Any]:
    """The same content as a press in Feishu has. A client can send any data, so nothing in it is trusted."""
    message_id, matter, do, choice, *_rest = [*data.split(":"), "", "", ""]
    message = person.messages.filter(pk=_number(message_id)).first()
    value = {"card": message and message.key, "matter": _number(matter) if matter else None, "do": do}
    if do == Answer.Meaning.LATER:
        until = _end_of_work(person, int(choice)) if choice in ("0", "1", "3") else None
        return {"value": value, "until": until, "colleague": ""}
    colleague = ChannelBinding.objects.filter(pk=_number(choice), channel=Channel.FEISHU).first()
    # A choice that names nobody must be refused, and not read as "blocked by nobody in particular".
    return {"value": value, "until": None, "colleague": colleague.channel_id if colleague else choice}


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 18 else -1


def _end_of_work(person: Person, more_days: int) -> datetime:
    hours, end = working_time(person, Policy.current()), timezone.now()
    # Outside working hours, "today" can only mean the next working day, which is also one more.
    for _day in range(max(1, more_days + (hours.next_working(end) == end))):
        end = hours.end_of_shift(hours.next_working(end))
    return end
