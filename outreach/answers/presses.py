"""Button presses. Only the database is touched, so Feishu has its answer well within three seconds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from concerns.intents import REDRAW_DELAY
from concerns.models import Intent
from facts import inbox
from facts.models import Fact
from outreach.answers import Refused, buttons
from outreach.answers.press import Press
from outreach.answers.responses import respond
from outreach.brief.buttons import prepare_press
from outreach.channels.face import Face
from outreach.delivery import outcomes
from outreach.delivery.faces import full_face
from outreach.delivery.redrawing import redraw_one_more
from outreach.models import Message
from outreach.snapshot import Snapshot, deciding, lock_recipient
from people.directory import resolve_person_by_channel, resolve_person_by_name
from people.models import Person
from stages.nudges import nudge

# On the card that `qinghai doctor` sends, which is in no outbox.
TEST_BUTTON = "test"


@dataclass(frozen=True)
class Outcome:
    toast: str
    is_refusal: bool = False
    face: Face | None = None


@transaction.atomic
def handle_press(fact: Fact, on_own_button: Callable[[Message, Fact], str | None]) -> Outcome:
    """`on_own_button` acts on the buttons that a higher layer put on a card. It returns the toast, or None."""
    with translation.override(fact.person.language if fact.person else None, deactivate=True):
        if not inbox.take(fact):
            return Outcome(_("Noted."))
        if fact.content["value"].get("do") == TEST_BUTTON:
            return Outcome(_("The test worked."))
        message = Message.objects.filter(key=str(fact.content["value"].get("card"))).first()
        if message is None:
            # It was sent after the backup that has since been restored.
            return Outcome(_("I have no record of this card. Send /todo to see what is open."), is_refusal=True)
        if message.recipient_id != fact.person_id:
            return Outcome(_("This card is for someone else."), is_refusal=True)
        nudge()
        lock_recipient(message.recipient_id)
        try:
            toast, is_refusal = on_own_button(message, fact) or prepare_press(message, fact), False
        except Refused as refusal:
            toast, is_refusal = str(refusal), True
        return _press(message, fact, toast, is_refusal)


def _press(message: Message, fact: Fact, toast: str | None, is_refusal: bool) -> Outcome:
    colleague, note = _colleague(fact), str(fact.content.get("note", ""))
    with deciding(messages=[message], intents=_behind(message), people=[colleague and colleague.pk]) as snapshot:
        (message,) = snapshot.messages
        # A press proves that the card arrived, even if the channel's answer to our sending it was lost.
        outcomes.record_sent(snapshot, message, fact.content["message_id"], fact.occurred_at)
        # Unless the answer to the press is known to have carried the card's new face, an update does.
        snapshot.plan.set(message, shown="", redraw_at=snapshot.plan.now + REDRAW_DELAY)
        redraws = {each.pk: each.redraw_at for each in snapshot.intents}
        try:
            press = Press(snapshot, message, fact, colleague and snapshot.company.people[colleague.pk], note)
            toast = toast or buttons.act(press)
        except Refused as refusal:
            toast, is_refusal = str(refusal), True
        _spend_one_update(snapshot, message, redraws)
        if toast and fact.content.get("is_typed") and toast != buttons.see_the_chat():
            respond(snapshot, fact, [toast])
    if note:
        # It lives on in its status or its answer, or was not meant to be kept.
        Fact.objects.filter(pk=fact.pk).update(
            content={name: each for name, each in fact.content.items() if name != "note"}
        )
    face = full_face(snapshot, message, named_in=fact.content.get("name", ""))
    is_unsent = is_refusal or message.opened or press.do == "open"
    return Outcome(toast, is_refusal, replace(face, typed=(press.matter_id, note)) if is_unsent else face)


def _colleague(fact: Fact) -> Person | None:
    if fact.content["colleague"]:
        return resolve_person_by_channel("feishu", fact.content["colleague"])
    found = resolve_person_by_name(fact.content["name"]) if fact.content.get("name") else []
    return found[0] if len(found) == 1 else None


def _behind(reply: Message) -> QuerySet[Intent] | None:
    """A reply's buttons act on what came of the message that it answers."""
    if not reply.in_reply_to_id:
        return None
    answered = Intent.objects.filter(answers__fact=reply.in_reply_to_id)
    lately = (reply.created_at - timedelta(minutes=1), reply.created_at)
    topics = Q(kind=Intent.Kind.SENSITIVE, concern=None, about=reply.recipient_id, created_at__range=lately)
    return Intent.objects.filter(Q(pk__in=answered) | topics)


def _spend_one_update(snapshot: Snapshot, pressed: Message, redraws: dict[int, datetime | None]) -> None:
    if changed := [each for each in snapshot.intents if each.pk and each.redraw_at != redraws.get(each.pk)]:
        for intent in changed:
            snapshot.plan.set(intent, redraw_at=redraws.get(intent.pk))
        snapshot.plan.call(redraw_one_more, pressed, [each.pk for each in changed])
