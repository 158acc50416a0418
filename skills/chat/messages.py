"""The one router for typed messages.

Fixed forms come first: a command, a quoted card, a stop, a choice (see skills.chat.forms). Other words are an answer,
a request or both, as the model reads them. With no model and a question open, they are an answer unless a skill reads
them and they are not worded as a statement. A request never counts as an answer, so it delays no reminder.
"""

import re
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from concerns.titles import sensitive_topic_in
from connectors import llm
from facts import inbox
from facts.models import Fact, InboxEntry
from outreach import chat
from outreach.answers import replies
from outreach.answers.replies import Reply
from outreach.language.reading import names_one_of
from outreach.models import Message
from outreach.snapshot import lock_recipient
from outreach.wording.statements import title_of
from people.models import Person, Policy
from people.speaking import as_for
from skills import attachments, library, requests
from skills.catalog import search
from skills.chat import forms, passing_back, recent, voice
from skills.commands import reading

# With no model to read it, only these tell 把日志发我 from the answer 日志还在看.
ASKING = re.compile(
    r"^(?:请|麻烦|告诉|转告|通知|生成|查|看看|每)|帮我|帮忙|替我|提醒我|[发给]我|一下|什么|哪些|啥|[吗？?：]"
)
STATING = re.compile(r"[了没不已，,]|还在|正在|完成|中$|\b(?:is|are|was|done|not|will|still)\b", re.IGNORECASE)


def handle_message(fact: Fact) -> None:
    person = fact.person
    assert person
    with as_for(person):
        if not voice.put_into_words(fact):
            return
        text = (fact.content["text"] or "").strip()
        with transaction.atomic():
            lock_recipient(person.pk)
            quoted = recent.quoted_by(fact, person)
            if act := forms.recognise(fact, person, text, quoted):
                if inbox.take(fact):
                    act()
                return
        follows = recent.request_answer(fact, person, quoted)
        reply = replies.read(fact, follows)
        if text and reply.meant and not reply.was_read and (again := llm.worth_waiting_until(fact.recorded_at)):
            InboxEntry.objects.filter(fact=fact).update(due_at=again)
            return
        if relay := None if quoted else recent.relay_just_heard(person):
            reply = _unless_for_the_relay(reply, text)
        is_on_a_card = quoted is not None and quoted.sections.exists()
        is_request = bool(text) and _is_request(person, text, reply, bool(follows), is_on_a_card)
        with transaction.atomic():
            lock_recipient(person.pk)
            _act(fact, person, text, reply, is_request, is_on_a_card, relay)


def _unless_for_the_relay(reply: Reply, text: str) -> Reply:
    """写完了 may be meant for the colleague whose message we passed on, so it settles only a matter that it names."""
    if names_one_of(text, [title_of(question) for question in reply.questions]):
        return reply
    return replace(reply, reading=replace(reply.reading, answers=[]))


def _is_request(person: Person, text: str, reply: Reply, follows_a_request: bool, is_on_a_card: bool) -> bool:
    if reply.was_read:
        return reply.reading.is_request
    is_asking, is_stating = ASKING.search(text), STATING.search(text)
    if is_on_a_card or (reply.meant and is_stating and not is_asking):
        return False
    if command := reading.understood(text, person):
        skill = library.named(command["skill"])
        # 告诉李雷我明天交, from someone who cannot have that done, is still an answer to our question.
        return not reply.meant or bool(skill and library.may_use(person, skill))
    is_for_a_skill = any(search.is_clear_match(text, skill) for skill in library.everything().skills)
    if reply.meant:
        return bool(is_for_a_skill and is_asking and not is_stating)
    if is_for_a_skill:
        return True
    is_for_outreach = replies.ASKS_WHY.search(text) or sensitive_topic_in(text, Policy.current())
    return llm.is_configured() and bool(person.skill_role_in_force or follows_a_request) and not is_for_outreach


def _act(
    fact: Fact, person: Person, text: str, reply: Reply, is_request: bool, is_on_a_card: bool, relay: Message | None
) -> None:
    is_sensitive = reply.was_read and (reply.reading.sensitive_kind or sensitive_topic_in(text, Policy.current()))
    is_answer = not is_request or reply.reading.answers or (is_sensitive and is_on_a_card)
    buttons = (passing_back.button(relay),) if relay and text and not reply.reading.answers else ()
    if not (replies.handle_reply(fact, reply, buttons) if is_answer else inbox.take(fact)):
        return
    if is_request and not is_sensitive:
        requests.start_request(fact, text)
        return
    if text and (sent := attachments.of(fact)):
        chat.say(fact, attachments.not_used(sent))
    if not is_answer:
        # It is about none of their matters, so it ends none, and the boss hears nothing.
        chat.say(
            fact, _("That is not a topic I handle, and I have not passed it on. Please take it to your manager or HR.")
        )
    elif not (reply.was_read or is_on_a_card) and ASKING.search(text) and reading.understood(text, person):
        chat.say(fact, library.refusal())
