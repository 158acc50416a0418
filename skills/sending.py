"""Messages that `outreach.chat` has no word for. Each is finished in the transaction that queues it."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from connectors.feishu import files
from facts.models import Fact
from outreach import chat
from outreach.models import Attachment, Message
from people.models import Person
from people.models.layers import Channel


@transaction.atomic
def post_file(fact: Fact, group: str, name: str, data: bytes) -> None:
    message = chat.send_file(fact, name, data)
    message.group = group
    message.save(update_fields=["group"])


@transaction.atomic
def relay_file(fact: Fact, recipient: Person, name: str, data: bytes) -> None:
    message = chat.relay(fact, recipient, name)
    # Files go only by Feishu.
    message.refused_by = [each for each in Channel.values if each != Channel.FEISHU]
    message.save(update_fields=["refused_by"])
    Attachment.objects.create(message=message, name=name, data=data, is_image=files.shows_as_image(name, data))


@transaction.atomic
def relay_card(fact: Fact, recipient: Person, text: str, buttons: Sequence[chat.Button], at: datetime) -> Message:
    message = chat.relay(fact, recipient, text)
    message.buttons, message.as_card, message.due_at = [vars(each) for each in buttons], True, at
    message.save(update_fields=["buttons", "as_card", "due_at"])
    return message
