"""What one person wrote, what was written to them, and what Qinghai wrote of them."""

from django.db.models import Q, QuerySet
from django.utils import translation

from concerns.models import Concern, Intent, Turn
from console.retention import scrubbing
from console.retention.scrubbing import REMOVED
from facts.models import Fact, InboxEntry, WorkItem
from outreach import cards, face
from outreach.models import Answer, Message, Section
from outreach.work_state import forget_answer
from people.models import Person
from people.models.layers import Channel
from skills.models import Request


def remove_words(person: Person, open_ids: list[str]) -> int:
    """Returns how many open matters involve them, and so were passed over."""
    matters = _matters(person)
    closed = matters.filter(state=Concern.State.CLOSED)
    _remove_own(person, open_ids)
    _remove_promises(person)
    _remove_from_cards(closed)
    results = Fact.objects.filter(fact_type=Fact.Type.OUTREACH_RESULT)
    scrubbing.scrub_results(results.filter(Q(person=person) | Q(item__in=closed.values("item"))))
    for answer in Answer.objects.filter(colleague=person):
        forget_answer(answer)
    return matters.exclude(state=Concern.State.CLOSED).count()


def _matters(person: Person) -> QuerySet[Concern]:
    turns = Turn.objects.filter(Q(person=person) | Q(blocks=person))
    intents = Intent.objects.filter(Q(recipient=person) | Q(about=person) | Q(seat=person))
    answers = Answer.objects.filter(Q(person=person) | Q(colleague=person))
    return Concern.objects.filter(
        Q(owner=person)
        | Q(pk__in=turns.values("concern"))
        | Q(pk__in=intents.values("concern"))
        | Q(pk__in=answers.values("concern"))
    )


def _remove_own(person: Person, open_ids: list[str]) -> None:
    typed = Fact.objects.filter(fact_type=Fact.Type.MESSAGE)
    for open_id in open_ids:
        # From before their account was bound.
        typed.filter(person=None, content__open_id=open_id).update(person=person)
        events = Fact.objects.filter(fact_type=Fact.Type.EVENT, content__icontains=f'"{open_id}"')
        scrubbing.scrub_events(events)
    scrubbing.scrub_typed(typed.filter(person=person))
    InboxEntry.objects.filter(fact__person=person, fact__fact_type=Fact.Type.PRESS).delete()
    # These keys hold the account's id. A repeat from an account that is no longer bound is ignored anyway.
    person.facts.filter(source=Channel.TELEGRAM).update(key=None)
    scrubbing.scrub_messages(Message.objects.filter(Q(recipient=person) | Q(sender=person)))
    scrubbing.scrub_answers(person.answers.all())
    scrubbing.scrub_requests(Request.objects.filter(person=person))
    person.schedules.all().delete()
    person.holds.update(note="")


def _remove_promises(person: Person) -> None:
    """The title of an overheard promise is their own words. Other work belongs to the company."""
    promises = WorkItem.objects.filter(owner=person).exclude(said_in="")
    for fact in list(Fact.objects.filter(item__in=promises, content__has_key="title")):
        Fact.objects.filter(pk=fact.pk).update(content=fact.content | {"title": REMOVED})
    Section.objects.filter(intent__concern__item__in=promises).update(title=REMOVED)
    promises.update(title=REMOVED)


def _remove_from_cards(closed: QuerySet[Concern]) -> None:
    sections = Section.objects.filter(intent__concern__in=closed)
    on_a_card = Q(pk__in=sections.values("message"))
    an_answers_echo = Q(in_reply_to__in=Answer.objects.filter(concern__in=closed).values("fact"))
    messages = Message.objects.filter(on_a_card | an_answers_echo).exclude(status__in=Message.IN_FLIGHT)
    others = Section.objects.exclude(intent__concern__in=closed).values("message")
    scrubbing.scrub_messages(messages.exclude(pk__in=others))
    # These show other people's matters as well, which stay as they are.
    shared = messages.filter(pk__in=others).exclude(text=REMOVED)
    scrubbing.scrub_sections(sections.filter(message__in=shared))
    for message in shared:
        with translation.override(message.recipient.language):
            text, card = face.as_text(message), message.card and cards.draw(message)
        Message.objects.filter(pk=message.pk).update(text=text, card=card, redrawn_card=None)
