"""What a message follows on from."""

import re
from datetime import timedelta

from django.db.models import Q

from facts.models import Fact
from outreach.language.reading import names_one_of
from outreach.models import Message
from outreach.questions import questions_at
from outreach.statements import title_of
from people.models import Person
from skills.models import Request

FOLLOWS_ON = timedelta(minutes=10)


def quoted_by(fact: Fact, person: Person) -> Message | None:
    parent_id = fact.content["parent_id"]
    return person.messages.filter(channel=fact.source, channel_message_id=parent_id).first() if parent_id else None


def has_heard_more(message: Message) -> bool:
    """Whether anything else from us has reached them since. A card may be written earlier and leave later."""
    since = message.left_at or message.created_at
    later = Q(left_at__gt=since) | Q(left_at=since, pk__gt=message.pk)
    return message.recipient.messages.filter(later, is_draft=False, group="").exists()


def answers_the_agent(fact: Fact, person: Person, text: str) -> bool:
    """The agent's question is the last thing that they heard, and their words name no matter of ours."""
    last = person.requests.filter(status=Request.Status.ENDED).last()
    if not (text and last and last.transcript and re.search("[?？]", last.answer)):
        return False
    asked = last.fact.replies.filter(recipient=person, group="", buttons=[], attachment=None).last()
    if asked is None or fact.occurred_at - asked.created_at > FOLLOWS_ON or has_heard_more(asked):
        return False
    return not names_one_of(text, [title_of(each) for each in questions_at(person, fact.occurred_at)])
