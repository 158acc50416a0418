"""What Qinghai says while it does something for a person. Like any reply, these pass no gate."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from connectors.feishu import files
from facts.log import storable_text
from facts.models import Fact, WorkItem
from outreach import channels
from outreach.models import Attachment, Message
from people.directory import get_person_channel
from people.models import Person
from stages.nudges import nudge

# Telegram takes 4,096 characters, and no one reads more than this on a phone.
LONGEST_TEXT = 3000


@dataclass(frozen=True)
class Button:
    label: str
    do: str
    matter: int | None


def say(fact: Fact, text: str, buttons: Sequence[Button] = (), group: str = "") -> Message:
    """Answer the person behind the fact. A text that is too long follows whole as a file, to them alone."""
    text = storable_text(text)
    shown = text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…\n" + _("The whole text is in the file.")
    message = _queue(
        fact, preface=shown, text=shown, buttons=[asdict(each) for each in buttons], as_card=bool(buttons), group=group
    )
    if shown != text:
        send_file(fact, "answer.txt", text.encode())
    return message


def send_file(fact: Fact, name: str, data: bytes) -> Message:
    """Files go by Feishu, whichever channel the request came by."""
    name = storable_text(name)[-255:]
    if not data:
        return say(fact, _("%(name)s is empty, and Feishu takes no empty file.") % {"name": name})
    if len(data) > files.LARGEST_FILE:
        return say(fact, _("%(name)s is over Feishu's limit of 30 MB, so I cannot send it.") % {"name": name})
    message = _queue(fact, text=name, channel=channels.for_files().name)
    Attachment.objects.create(message=message, name=name, data=data, is_image=files.shows_as_image(name, data))
    return message


def relay(fact: Fact, recipient: Person, text: str) -> Message:
    """Pass on a colleague's message, which must say who it is from. It waits for the recipient's working hours."""
    return _queue(fact, recipient=recipient, sender=fact.person, channel="", preface=text, text=text)


def held_relays(sender: Person) -> QuerySet[Message]:
    """Those that are far enough from their time that no worker can have them in hand."""
    soon = timezone.now() + timedelta(minutes=1)
    return sender.relays.filter(status=Message.Status.READY, in_doubt_since=None, due_at__gt=soon)


def tell_requester(item: WorkItem, speaker: Person) -> None:
    """A late reply to whoever asked for the follow-up, when its state has changed. It waits for their working hours."""
    asked = item.requested_in
    if not (asked and asked.person) or asked.person == speaker:
        return
    state = WorkItem.objects.get(pk=item.pk).state
    with translation.override(asked.person.language):
        news: dict[str, str] = {
            WorkItem.State.DONE: _("%(name)s says that “%(title)s”, which you asked me to follow up, is done."),
            WorkItem.State.CANCELLED: _("%(name)s has told me to drop “%(title)s”, which you asked me to follow up."),
            WorkItem.State.OPEN: _("I misread %(name)s: “%(title)s” is still open, and I am following it up."),
        }
        say(asked, news[state] % {"name": speaker, "title": item.title})


def rewrite(message: Message, text: str, buttons: Sequence[Button] = ()) -> None:
    """Change a card in place."""
    message.preface, message.buttons = storable_text(text), [asdict(each) for each in buttons]
    message.redraw_at = timezone.now()
    message.save(update_fields=["preface", "buttons", "redraw_at"])


def _queue(fact: Fact, **fields: Any) -> Message:
    assert fact.person
    preferred = get_person_channel(fact.person)
    channel = fact.source if fact.source in channels.CHANNELS else preferred.channel if preferred else ""
    usual = {"recipient": fact.person, "channel": channel, "in_reply_to": fact, "due_at": timezone.now()}
    nudge()
    return Message.objects.create(
        lane=Message.Lane.REPLY, status=Message.Status.READY, is_private=True, **usual | fields
    )
