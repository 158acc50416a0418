"""Answering a person's own message or press. These pass no gate."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from concerns.models import Intent
from facts.models import Fact
from outreach.chat import Button
from outreach.models import Message, Section
from outreach.snapshot import Snapshot, deciding
from outreach.wording.answers import news_of
from outreach.wording.face import as_text
from outreach.wording.finishing import shorten_to_fit
from outreach.wording.statements import title_of
from people.models import Person

MOST_QUESTIONS = 10
CARD_LIFE = timedelta(days=14)


def respond(
    snapshot: Snapshot,
    fact: Fact,
    lines: Iterable[str],
    questions: Sequence[Intent] = (),
    buttons: Sequence[Button] = (),
    opened: str = "",
) -> None:
    """The one reply to a fact. Each of `questions` is shown again with its buttons, the first with `opened` open."""
    assert fact.person_id
    person = snapshot.company.people[fact.person_id]
    message = Message(
        recipient=person,
        lane=Message.Lane.REPLY,
        status=Message.Status.READY,
        in_reply_to=fact,
        channel=fact.source,
        is_private=_may_touch_on_silence(person),
        preface="\n".join(lines),
        buttons=[asdict(each) for each in buttons],
        opened=opened if questions else "",
        opened_for=questions[0].pk if opened and questions else None,
        due_at=snapshot.plan.now,
    )
    snapshot.plan.add(message)
    for question in questions[:MOST_QUESTIONS]:
        news = news_of(matter, question) if (matter := snapshot.matter_of(question)) else []
        section = Section(message=message, intent=question, title=title_of(question), status="\n".join(news))
        snapshot.sections_of(message).append(snapshot.plan.add(section))
    shorten_to_fit(snapshot, message)
    message.text, message.as_card = as_text(snapshot, message), bool(snapshot.sections_of(message) or buttons)


def respond_with(fact: Fact, text: str) -> None:
    with deciding(people=[fact.person_id]) as snapshot:
        respond(snapshot, fact, [text])


def _may_touch_on_silence(person: Person) -> bool:
    """They can press a card for as long as it lives, and can always ask why they got the latest."""
    unprompted = person.messages.filter(status=Message.Status.SENT, in_reply_to=None)
    within_reach = Q(left_at__gt=timezone.now() - CARD_LIFE) | Q(pk__in=unprompted.order_by("-pk")[:1])
    return unprompted.filter(within_reach, is_private=True).exists()
