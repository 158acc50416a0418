"""The concerns, facts and messages that each role may read. Rows are matched by subquery, so none comes twice."""

import re

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.fields.json import KT
from django.http import HttpRequest

from concerns.lifecycle import permitted_turns
from concerns.models import Concern, Intent
from concerns.titles import WORD_BREAKS, sensitive_topic_in
from console.roles.who import is_admin, is_hr, person_of, self_and_team, team
from facts.models import Fact, WorkItem
from facts.phrases import has_sensitive_phrase
from outreach.models import Answer, Message, Section
from outreach.overview.sight import only_overheard
from people.models import Policy

NOTHING = Q(pk__in=[])
# These name no item: they hold what someone typed or pressed, or a source's payload as it came.
RAW = (Fact.Type.MESSAGE, Fact.Type.PRESS, Fact.Type.EVENT)


def reads_history(request: HttpRequest) -> bool:
    return is_hr(request) or _notices_to(request).exists()


def is_sensitive() -> Q:
    """For concerns. The title counts by itself: it may have changed since, and a backlog's is not read until later."""
    return ~Q(sensitive_topic="") | _has_sensitive_title()


def visible_concerns(request: HttpRequest) -> QuerySet[Concern]:
    person = person_of(request)
    concerns = Concern.objects.all()
    if is_admin(request):
        return concerns
    told, is_ordinary = Q(pk__in=_notices_to(request).values("concern")), ~is_sensitive()
    if is_hr(request):
        return concerns.filter(told | is_ordinary)
    circle = self_and_team(request)
    written_to = Intent.objects.filter(recipient=person, status=Intent.Status.SENT, concern__isnull=False)
    with_their_team = permitted_turns().filter(Q(person__in=team(request)) | Q(person=person, blocks=None))
    in_their_circle = Q(owner__in=circle) | Q(pk__in=with_their_team.values("concern"))
    theirs = (in_their_circle & ~Q(item__in=only_overheard(person))) | Q(pk__in=written_to.values("concern"))
    return concerns.filter(told | (theirs & is_ordinary))


def visible_facts(request: HttpRequest) -> QuerySet[Fact]:
    person = person_of(request)
    own = Q(person=person) if person else NOTHING
    facts = Fact.objects.filter(own | ~touches_on_silence())
    if is_admin(request):
        return facts
    sensitive = _has_sensitive_title() | Q(item__in=Concern.objects.exclude(sensitive_topic="").values("item"))
    facts = facts.filter(~sensitive | (own & Q(item__in=_notices_to(request).values("concern__item"))))
    if is_hr(request):
        return facts.filter(own | ~Q(fact_type__in=RAW) | Q(pk__in=_ordinary_words()))
    circle = self_and_team(request)
    their_work = WorkItem.objects.filter(owner__in=circle).exclude(pk__in=only_overheard(person))
    on_their_work = Q(item__in=their_work) & ~Q(fact_type=Fact.Type.OUTREACH_RESULT)
    about_their_team = Q(person__in=circle, item__in=visible_concerns(request).values("item"))
    return facts.filter(own | (~Q(fact_type__in=RAW) & (on_their_work | about_their_team)))


def visible_messages(request: HttpRequest) -> QuerySet[Message]:
    """A card is shown only to someone who may see every matter on it. A reply says back what the person wrote."""
    person = person_of(request)
    received = Q(recipient=person, status__in=[Message.Status.SENT, Message.Status.UNKNOWN]) if person else NOTHING
    if is_admin(request):
        return Message.objects.filter(received | Q(is_private=False))
    hidden = Section.objects.exclude(intent__concern__in=visible_concerns(request))
    others = Q(is_private=False) & ~Q(pk__in=hidden.values("message"))
    is_card = ~Q(lane=Message.Lane.REPLY)
    if is_hr(request):
        return Message.objects.filter(received | (others & (is_card | Q(in_reply_to__in=_ordinary_words()))))
    return Message.objects.filter(received | (others & is_card & Q(recipient__in=team(request))))


def readable_words(request: HttpRequest, concern: Concern) -> set[int]:
    """The ids of the messages typed about a concern that this user may read."""
    typed = visible_facts(request).filter(fact_type=Fact.Type.MESSAGE, answers__concern=concern)
    return set(typed.values_list("pk", flat=True))


def _has_sensitive_title() -> Q:
    """For rows that name an item. Only their own titles are read, and not the whole company's."""
    policy = Policy.current()
    unbroken = (f"(?!{WORD_BREAKS.pattern})".join(map(re.escape, each.strip())) for each in policy.sensitive_phrases)
    suspects = WorkItem.objects.filter(has_sensitive_phrase(policy), pk=OuterRef("item"))
    return Q(Exists(suspects.filter(title__iregex="|".join(unbroken))))


def _ordinary_words() -> QuerySet[Fact]:
    """Typed answers that the model has read and found nothing private in (Z5), and that touch nothing sensitive.

    One message can answer a sensitive matter and an ordinary one.
    """
    policy = Policy.current()
    answers = Answer.objects.filter(fact__fact_type=Fact.Type.MESSAGE)
    typed = Fact.objects.filter(pk__in=answers.values("fact"), content__is_cleared=True)
    suspects = typed.filter(has_sensitive_phrase(policy, "content__text"))
    sensitive = [fact.pk for fact in suspects if sensitive_topic_in(fact.content["text"] or "", policy)]
    on_sensitive_matters = answers.filter(concern__in=Concern.objects.filter(is_sensitive()))
    return typed.exclude(pk__in=sensitive).exclude(pk__in=on_sensitive_matters.values("fact"))


def touches_on_silence() -> Q:
    """The finding, its results, and whatever the person typed or pressed in answer."""
    private = Message.objects.filter(is_private=True)
    presses = Fact.objects.filter(person__in=private.values("recipient"), fact_type=Fact.Type.PRESS)
    on_private_cards = presses.alias(card=KT("content__message_id")).filter(
        card__in=private.values("channel_message_id")
    )
    # Any reply is private for a while after the question, even to words that turn out to be about work.
    about_work = Answer.objects.filter(fact__isnull=False).values("fact")
    replies = private.filter(in_reply_to__isnull=False).exclude(in_reply_to__in=about_work)
    return (
        Q(fact_type=Fact.Type.ABSENCE_DETECTION)
        | Q(fact_type=Fact.Type.OUTREACH_RESULT, item=None)
        | Q(pk__in=replies.values("in_reply_to"))
        | Q(pk__in=on_private_cards)
    )


def _notices_to(request: HttpRequest) -> QuerySet[Intent]:
    notices = Intent.objects.filter(kind=Intent.Kind.SENSITIVE, recipient=person_of(request), concern__isnull=False)
    return notices.exclude(status=Intent.Status.DROPPED)
