"""One made-up message in each form that Qinghai sends, drawn by the code that draws real ones. None is stored."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from outreach.answers.presses import TEST_BUTTON
from outreach.channels.face import Control, Face, Form, Panel
from outreach.models import Message
from people.directory import Account
from people.models import Person

Lane = Message.Lane
LINK = "https://open.feishu.cn/"


def samples(person: Person, open_id: str, key: str) -> Iterator[tuple[str, Face]]:
    """Each with what it stands for. Every button only says that the test worked."""
    preface = _("This is a sample that an admin asked for. Nothing on it is real.")

    account = Account(person.pk, person.display_name, 0, open_id, None)

    def controls(*labels: str, kind: Any = "button") -> list[Control]:
        value = {"do": TEST_BUTTON, "card": key}
        return [Control(kind, label, value, is_main=not place) for place, label in enumerate(labels)]

    def matter(words: str, form: Form, title: str = "") -> Panel:
        return Panel(title or _("Launch plan (sample)"), LINK, _("Due yesterday"), "", words, form)

    def card(*panels: Panel, lane: str = Lane.ORDINARY, footer: list[Control] | None = None) -> Face:
        asides = controls(_("Useful"), _("Not useful"), _("Why was I contacted?"), kind="aside")
        message = Message(recipient=person, lane=lane, as_card=True, preface=preface)
        return Face(
            message,
            [*panels],
            Form([*(footer or []), *asides]),
            [account],
        )

    def reply(**fields: Any) -> Message:
        return Message(**{"recipient": person, "lane": Lane.REPLY, "as_card": True, "preface": preface} | fields)

    note, how, send = _("Note (optional). %(readers)s") % {"readers": ""}, _("How is it going?"), controls(_("Send"))
    answers = Form(controls(_("It is done"), _("New date…"), _("I am blocked…"), _("More…")), note)
    yield "a question or reminder", card(matter(how, answers))
    yield "the form for a date", card(matter(how, Form(send, note, time=_("By when"), is_open=True)))
    yield "the form for a colleague", card(matter(how, Form(send, note, person=_("To whom"), is_open=True)))
    decisions = Form(controls(_("Decide…"), _("I will handle it"), _("Hand over…"), _("More…")), note)
    both = [matter(_("This needs your decision."), decisions, title) for title in ("", _("Contract review (sample)"))]
    yield "an escalation or brief", card(*both, footer=controls(_("Stop following all of these")))
    yield "an emergency", card(matter(how, Form(controls(_("I am on it"), _("It is done")))), lane=Lane.EMERGENCY)
    yield "an approval", card(matter(_("This needs your decision."), Form(controls(_("Approve"), _("Refuse")))))
    yield "a report or update", card(matter(_("This is only for your information."), Form()))
    yield "a confirmation", Face(reply(buttons=[{}]), footer=Form(controls(_("Confirm"), _("Cancel"))))
    formatted = f"**{preface}**\n\n| A | B |\n|---|---|\n| 1 | 2 |"
    yield "a formatted answer", Face(reply(is_markdown=True, preface=formatted))
    yield "plain text", Face(reply(as_card=False, text=preface))
