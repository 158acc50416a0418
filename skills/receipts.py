"""Confirming a notice to a team, by its button or in a word."""

import re

from django.utils import timezone
from django.utils.translation import gettext as _

from facts.models import Fact
from outreach import chat
from outreach.models import Message
from people.models import Person
from skills.chat import recent
from skills.models.notices import Receipt

GOT_IT = "got_it"
IN_A_WORD = re.compile(
    r"(?:(?:好的?|已?收到|已?确认|知道了|明白|谢谢|ok|got it|noted|thanks)[\s，,。.!！]*){1,3}", re.IGNORECASE
)


def press(message: Message) -> str | None:
    receipt = Receipt.objects.filter(message=message).first()
    return _confirm(receipt) if receipt else None


def meant_by(person: Person, text: str, quoted: Message | None) -> Receipt | None:
    """A bare 收到 counts only if the notice is the last thing that they heard."""
    if not IN_A_WORD.fullmatch(text):
        return None
    waiting = Receipt.objects.filter(person=person, confirmed_at=None, message__status=Message.Status.SENT)
    if quoted:
        return waiting.filter(message=quoted).first()
    last = waiting.last()
    return last if last and last.message and not recent.has_heard_more(last.message) else None


def say(fact: Fact, receipt: Receipt) -> None:
    chat.say(fact, _confirm(receipt))


def _confirm(receipt: Receipt) -> str:
    assert receipt.message
    if Receipt.objects.filter(pk=receipt.pk, confirmed_at=None).update(confirmed_at=timezone.now()):
        chat.rewrite(receipt.message, f"{receipt.message.text}\n\n✔ " + _("You have confirmed this."))
    return _("Noted. %(name)s can see that you have read it.") % {"name": receipt.run.person}
