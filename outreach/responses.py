"""Answering a person's own message or press. These pass no gate."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from concerns.models import Intent
from facts.models import Fact
from outreach import cards, channels, face
from outreach.models import Message
from outreach.statements import title_of
from people.models import Person

MOST_QUESTIONS = 10
CARD_LIFE = timedelta(days=14)


def respond(fact: Fact, lines: Iterable[str], questions: Iterable[Intent] = ()) -> None:
    """Queue the one reply to a fact. Each of `questions` is shown again with its buttons."""
    assert fact.person
    message = fact.person.messages.create(
        lane=Message.Lane.REPLY,
        status=Message.Status.READY,
        in_reply_to=fact,
        channel=fact.source,
        is_private=_may_touch_on_silence(fact.person),
        preface="\n".join(lines),
        due_at=timezone.now(),
    )
    for question in list(questions)[:MOST_QUESTIONS]:
        message.sections.create(intent=question, title=title_of(question))
    while message.sections.exists() and not channels.fits(message):
        message.sections.latest("pk").delete()
    has_buttons = message.sections.exists() or fact.answers.meaningful().exists()
    message.text, message.card = face.as_text(message), cards.draw(message) if has_buttons else None
    message.save()


def _may_touch_on_silence(person: Person) -> bool:
    """They can press a card for as long as it lives, and can always ask why they got the latest."""
    unprompted = person.messages.filter(status=Message.Status.SENT, in_reply_to=None)
    within_reach = Q(left_at__gt=timezone.now() - CARD_LIFE) | Q(pk__in=unprompted.order_by("-pk")[:1])
    return unprompted.filter(within_reach, is_private=True).exists()
