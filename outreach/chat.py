"""What Qinghai says while it does something for a person. Like any reply, these pass no gate."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any, Self

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.feishu import files, markdown
from facts.log import storable_text
from facts.models import Fact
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


@dataclass(frozen=True)
class Place:
    """Where a reply goes: a group, and perhaps a topic or thread in it. With neither, the person's own chat."""

    group: str = ""
    thread_id: str = ""
    parent_id: str = ""

    @classmethod
    def of(cls, fact: Fact) -> Self:
        thread_id = fact.content.get("thread_id", "")
        return cls(fact.content.get("group", ""), thread_id, fact.content["message_id"] if thread_id else "")


OWN_CHAT = Place()


def say(fact: Fact, text: str, buttons: Sequence[Button] = (), group: str | Place = OWN_CHAT) -> Message:
    """Answer the person behind the fact. A text that is too long follows whole as a file, to them alone."""
    place = Place(group) if isinstance(group, str) else group
    shown = shown_of(text)[1]
    controls = {"buttons": [asdict(each) for each in buttons], "as_card": bool(buttons)}
    message = _queue(fact, preface=shown, text=shown, **controls, **asdict(place))
    send_the_rest(fact, text)
    return message


def answer(fact: Fact, words: str, notes: Sequence[str] = (), place: Place = OWN_CHAT) -> Message:
    """The model's own words, on a card if their Markdown needs one. `notes` follow them, and are only text."""
    marked_up, text = shown_of(words, notes)
    is_card = takes_markdown(fact) and markdown.has_markup(words)
    preface = marked_up if is_card else text
    message = _queue(fact, preface=preface, text=text, as_card=is_card, is_markdown=is_card, **asdict(place))
    send_the_rest(fact, words)
    return message


def takes_markdown(fact: Fact) -> bool:
    channel = channels.CHANNELS.get(_channel_for(fact))
    return bool(channel and channel.takes_markdown)


def shown_of(words: str, notes: Sequence[str] = ()) -> tuple[str, str]:
    """As much of the words as a message takes, with the notes: as Markdown, and as text."""
    words, notes = storable_text(words), [storable_text(each) for each in notes]
    if len(words) > LONGEST_TEXT:
        words = words[:LONGEST_TEXT] + "…\n" + _("The whole text is in the file.")
    return "\n\n".join([words, *map(markdown.literal, notes)]), "\n\n".join([words, *notes])


def send_the_rest(fact: Fact, text: str) -> None:
    if len(text := storable_text(text)) > LONGEST_TEXT:
        send_file(fact, "answer.txt", text.encode())


def say_again(message: Message) -> None:
    """A card could not be given the end of its answer, so the whole follows as a message of its own."""
    assert message.in_reply_to
    same = {name: getattr(message, name) for name in ("preface", "text", "group", "thread_id", "parent_id")}
    with transaction.atomic():
        if Message.objects.filter(pk=message.pk, stream_id=message.stream_id).update(stream_id="", as_card=False):
            _queue(message.in_reply_to, as_card=True, is_markdown=True, **same)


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


def rewrite(message: Message, text: str, buttons: Sequence[Button] = ()) -> None:
    """Change a card in place."""
    message.preface, message.buttons = storable_text(text), [asdict(each) for each in buttons]
    message.redraw_at = timezone.now()
    message.save(update_fields=["preface", "buttons", "redraw_at"])


def _queue(fact: Fact, **fields: Any) -> Message:
    usual = {"recipient": fact.person, "channel": _channel_for(fact), "in_reply_to": fact, "due_at": timezone.now()}
    nudge()
    return Message.objects.create(
        lane=Message.Lane.REPLY, status=Message.Status.READY, is_private=True, **usual | fields
    )


def _channel_for(fact: Fact) -> str:
    assert fact.person
    if fact.source in channels.CHANNELS:
        return fact.source
    preferred = get_person_channel(fact.person)
    return preferred.channel if preferred else ""
