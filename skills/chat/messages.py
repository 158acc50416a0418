"""The one router for typed messages. docs/skills.md gives the order, and why."""

import re
from collections.abc import Callable
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from connectors import llm
from facts import inbox
from facts.models import Fact
from outreach import chat, replies
from outreach.messages import lock_recipient
from outreach.models import Message
from outreach.policy import sensitive_topic_in
from outreach.questions import CLOCK_SKEW
from people.models import Person, Policy
from people.speaking import as_for
from skills import library, progress, requests
from skills.catalog import search
from skills.chat import recent
from skills.commands import reading
from skills.contacts import choices, selection
from skills.models import Choice, Request, Run

Act = Callable[[], object]

STOP = re.compile(r"(?:停[止下]?来?|取消|算了|别[做发弄跑]了|不[用要发]了|stop|cancel)[吧啊。.!！]*", re.IGNORECASE)
YES = re.compile(r"(?:确认|确定|同意|批准|执行|是的?|yes|confirm)+[吧。.!！]*", re.IGNORECASE)


def handle_message(fact: Fact) -> None:
    person = fact.person
    assert person
    text = (fact.content["text"] or "").strip()
    with as_for(person):
        with transaction.atomic():
            lock_recipient(person.pk)
            if act := _by_form(fact, person, text):
                if inbox.take(fact):
                    act()
                return
        reply = replies.read(fact)
        is_request = _is_request(fact, person, text, reply)
        with transaction.atomic():
            lock_recipient(person.pk)
            is_ours = inbox.take(fact) if is_request and not reply.says_something else replies.handle_reply(fact, reply)
            if is_ours and is_request:
                requests.start_request(fact, text)


def _by_form(fact: Fact, person: Person, text: str) -> Act | None:
    """What can be told without reading for meaning."""
    start = partial(requests.start_request, fact, text)
    quoted = recent.quoted_by(fact, person)
    if replies.ASKS_FOR_TELEGRAM.fullmatch(text) and "group" not in fact.content:
        return partial(replies.give_telegram_code, fact)
    if "attachment" in fact.content and person.skill_role:
        name = fact.content["attachment"]["name"]
        return partial(chat.say, fact, _("I have %(name)s. What shall I do with it?") % {"name": name})
    if text.lower() in ("/stop", "／stop"):
        return partial(_stop, fact, person)
    if reading.SLASH.fullmatch(text):
        return start
    if quoted and quoted.sections.exists():
        return None
    if quoted and quoted.sender:
        told = _("I do not pass answers back. Please write to %(name)s yourself.") % {"name": quoted.sender}
        return partial(chat.say, fact, told)
    is_to_a_request = (
        "group" in fact.content
        or (quoted and person.requests.filter(fact=quoted.in_reply_to_id).exists())
        or recent.answers_the_agent(fact, person, text)
    )
    return _about_what_is_in_hand(fact, person, text, quoted) or (start if is_to_a_request else None)


def _about_what_is_in_hand(fact: Fact, person: Person, text: str, quoted: Message | None) -> Act | None:
    if STOP.fullmatch(text) and _unfinished(person).exists():
        return partial(_stop, fact, person)
    if YES.fullmatch(text) and person.runs.filter(status=Run.Status.PROPOSED).exists():
        return partial(chat.say, fact, _("Only the button on the card can confirm it."))
    choice = choices.open_for(person)
    if choice is None or (places := selection.select(text, choice.candidates)) is None:
        return None
    is_for_the_agent = quoted != choice.card and recent.answers_the_agent(fact, person, text)
    return None if is_for_the_agent else partial(_choose, fact, choice, places, quoted)


def _unfinished(person: Person) -> QuerySet[Request]:
    return person.requests.exclude(status=Request.Status.ENDED)


def _stop(fact: Fact, person: Person) -> None:
    unfinished = list(_unfinished(person))
    text = progress.stop(unfinished) if unfinished else _("I am not doing anything for you just now.")
    chat.say(fact, text, group=fact.content.get("group", ""))


def _choose(fact: Fact, choice: Choice, places: list[int], quoted: Message | None) -> None:
    assert choice.card
    was_not_seen = fact.occurred_at + CLOCK_SKEW < choice.card.created_at
    could_be_an_answer = selection.is_by_place(fact.content["text"]) and recent.has_heard_more(choice.card)
    if was_not_seen or (could_be_an_answer and quoted != choice.card):
        doubt = _("I am not sure that you meant this list, so here it is again:")
    elif len(places) != 1:
        doubt = _("That fits more than one of them:") if places else _("That is not on the list:")
    else:
        choices.choose(choice, places[0], fact)
        return
    requests.save(choice.request, fact=fact)
    choices.show(choice, doubt)


def _is_request(fact: Fact, person: Person, text: str, reply: replies.Reply) -> bool:
    if not text:
        return False
    if reply.was_read:
        return reply.reading.is_request and reply.reading.sensitive is None
    if command := reading.understood(text, person):
        skill = library.named(command["skill"])
        # "告诉李雷我明天交" from someone who cannot have that done is still an answer to our question.
        return not reply.meant or bool(skill and library.may_use(person, skill))
    if reply.meant:
        return False
    if any(search.is_clear_match(text, skill) for skill in library.everything().skills):
        return True
    is_for_outreach = replies.ASKS_WHY.search(text) or sensitive_topic_in(text, Policy.current())
    return llm.is_configured() and bool(person.skill_role) and not is_for_outreach
