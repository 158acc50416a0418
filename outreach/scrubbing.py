"""What people answered, what was written to them, and what Qinghai wrote of them."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Model, Q, QuerySet

from concerns.lifecycle import open_concerns
from concerns.models import Concern, Intent, Turn
from concerns.scrubbing import under_way
from facts.models import Fact
from facts.scrubbing import old_facts, promises_of
from outreach.answers.work_state import forget_answer
from outreach.models import Answer, Attachment, Message, Section
from outreach.snapshot import load
from outreach.wording.face import as_text
from people.models import Person
from people.privacy import REMOVED, Expiry, Leaver, Scrubber


def matters_involving(person: Person) -> QuerySet[Concern]:
    turns = Turn.objects.filter(Q(person=person) | Q(blocks=person))
    intents = Intent.objects.filter(Q(recipient=person) | Q(about=person) | Q(seat=person))
    answers = Answer.objects.filter(Q(person=person) | Q(colleague=person))
    return Concern.objects.filter(
        Q(owner=person)
        | Q(pk__in=turns.values("concern"))
        | Q(pk__in=intents.values("concern"))
        | Q(pk__in=answers.values("concern"))
    )


def _old_messages(before: datetime) -> QuerySet[Message]:
    return Message.objects.filter(created_at__lt=before).exclude(text=REMOVED)


def _old_answers(before: datetime) -> QuerySet[Answer]:
    return Answer.objects.filter(recorded_at__lt=before).exclude(phrase="", note="")


def _old_results(before: datetime) -> QuerySet[Fact]:
    return old_facts(Fact.Type.OUTREACH_RESULT, before).exclude(content__has_key="is_scrubbed")


def _in_use() -> Iterator[tuple[type[Model], Q]]:
    on_open_matters = Answer.objects.filter(concern__in=open_concerns(), fact__isnull=False)
    being_answered = Message.objects.filter(status__in=Message.IN_FLIGHT, in_reply_to__isnull=False)
    yield Fact, Q(pk__in=on_open_matters.values("fact")) | Q(pk__in=being_answered.values("in_reply_to"))
    yield Answer, Q(concern__in=open_concerns())
    yield Message, Q(status__in=Message.IN_FLIGHT)
    yield Message, Q(pk__in=Section.objects.filter(intent__concern__in=open_concerns()).values("message"))


def _scrub_results(facts: QuerySet[Fact]) -> None:
    for pk, content in list(facts.values_list("pk", "content")):
        words = {name: REMOVED for name in ("message_sent", "reply_summary") if content.get(name)}
        Fact.objects.filter(pk=pk).update(content=content | words | {"is_scrubbed": True})


def _scrub_answers(answers: QuerySet[Answer]) -> None:
    answers.update(phrase="", note="")


def _scrub_sections(sections: QuerySet[Section]) -> None:
    """The title stays, as it is the work item's."""
    sections.update(details="", status="", wording=REMOVED, notice="")


def _scrub_messages(messages: QuerySet[Message]) -> None:
    _scrub_sections(Section.objects.filter(message__in=messages))
    Attachment.objects.filter(message__in=messages).delete()
    # An admin could otherwise have one of these sent again, with nothing in it.
    unsettled = messages.filter(lane=Message.Lane.REPLY, status__in=[Message.Status.FAILED, Message.Status.UNKNOWN])
    unsettled.update(status=Message.Status.WITHDRAWN, in_doubt_since=None)
    messages.exclude(preface="").update(preface=REMOVED)
    messages.update(text=REMOVED, as_card=False, redraw_at=None, buttons=[], error="")


def _messages_of(person: Person) -> QuerySet[Message]:
    return Message.objects.filter(Q(recipient=person) | Q(sender=person))


def _objection(person: Person) -> str | None:
    return under_way() if _messages_of(person).filter(status__in=Message.IN_FLIGHT).exists() else None


def _erase(leaver: Leaver) -> None:
    """Colleagues' open matters keep their text."""
    person = leaver.person
    closed = matters_involving(person).filter(state=Concern.State.CLOSED)
    _scrub_messages(_messages_of(person))
    _scrub_answers(person.answers.all())
    person.holds.update(note="")
    Section.objects.filter(intent__concern__item__in=promises_of(person)).update(title=REMOVED)
    _remove_from_cards(closed)
    results = Fact.objects.filter(fact_type=Fact.Type.OUTREACH_RESULT)
    _scrub_results(results.filter(Q(person=person) | Q(item__in=closed.values("item"))))
    for answer in Answer.objects.filter(colleague=person):
        forget_answer(answer)


def _remove_from_cards(closed: QuerySet[Concern]) -> None:
    sections = Section.objects.filter(intent__concern__in=closed)
    on_a_card = Q(pk__in=sections.values("message"))
    an_answers_echo = Q(in_reply_to__in=Answer.objects.filter(concern__in=closed).values("fact"))
    messages = Message.objects.filter(on_a_card | an_answers_echo).exclude(status__in=Message.IN_FLIGHT)
    others = Section.objects.exclude(intent__concern__in=closed).values("message")
    _scrub_messages(messages.exclude(pk__in=others))
    # These show other people's matters as well, which stay as they are.
    shared = messages.filter(pk__in=others).exclude(text=REMOVED)
    _scrub_sections(sections.filter(message__in=shared))
    snapshot = load(messages=list(shared))
    for message in snapshot.messages:
        Message.objects.filter(pk=message.pk).update(text=as_text(snapshot, message))


SCRUBBER = Scrubber(
    covers=["Message", "Attachment", "Section", "Answer", "TeamHold"],
    expiries=[
        Expiry("messages sent", _old_messages, _scrub_messages),
        Expiry("answers", _old_answers, _scrub_answers),
        Expiry("results", _old_results, _scrub_results),
    ],
    in_use=_in_use,
    objection=_objection,
    erase=_erase,
)
