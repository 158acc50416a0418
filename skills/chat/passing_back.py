"""S3: a reply to a message that we passed on goes back to its sender, but only on a press."""

from django.utils import translation
from django.utils.translation import gettext as _

from facts.models import Fact
from outreach import chat
from outreach.answers import Refused
from outreach.chat import Button
from outreach.models import Message
from people.privacy import REMOVED
from skills.builtin.im_sender.rules import LONGEST_MESSAGE, require_reachable
from skills.contacts.search import label
from skills.kit import SkillError

PASS_BACK = "pass_back"


def button(relay: Message) -> Button:
    return Button(_("Pass it back to %(name)s") % {"name": relay.sender}, PASS_BACK, relay.pk)


def offer(fact: Fact, relay: Message) -> None:
    if 0 < len(fact.content["text"] or "") <= LONGEST_MESSAGE:
        chat.say(fact, _("Shall I pass that to %(name)s, word for word?") % {"name": relay.sender}, [button(relay)])
    else:
        chat.say(
            fact, _("I can pass back only a short text. Please write to %(name)s yourself.") % {"name": relay.sender}
        )


def pass_back(card: Message, press: Fact) -> str:
    person, offered = card.recipient, [each["matter"] for each in card.buttons if each["do"] == PASS_BACK]
    relay = person.messages.filter(pk__in=offered).first()
    text = card.in_reply_to.content["text"] if card.in_reply_to else ""
    if not (relay and relay.sender and text and text != REMOVED):
        raise Refused(_("That has been done already."))
    try:
        require_reachable(person, relay.sender)
    except SkillError as error:
        raise Refused(str(error)) from None
    with translation.override(relay.sender.language):
        lead = _("%(sender)s asked me to pass this answer back.") % {"sender": label(person)}
    chat.relay(press, relay.sender, f"{lead}\n\n{text[:LONGEST_MESSAGE]}")
    done = _("I will pass it to %(name)s, in their working hours.") % {"name": relay.sender}
    chat.rewrite(card, done)
    return done
