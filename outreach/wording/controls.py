"""The controls of a message. A control's value names only the card, the matter and what to do.

Three answers are in view, and "More" opens the rest. An answer that takes a time or a person opens a form.
"""

from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from concerns.models import Intent
from outreach.answers.questions import answers_for, can_be_put_back, can_be_taken_back, is_for_a_manager
from outreach.channels.face import Control, Form
from outreach.matter import Matter
from outreach.models import Answer, Message
from outreach.snapshot import Snapshot
from outreach.wording.answers import who_will_read

Meaning = Answer.Meaning
Target = dict[str, Any]

IN_VIEW = 3
MORE = "more"
TAKE_A_TIME = (Meaning.LATER, Meaning.WAITING, Meaning.DECIDE)
NEED_A_NOTE = (Meaning.TELL, Meaning.QUESTION)
TAKE_A_PERSON = (Meaning.BLOCKED, Meaning.HAND_TO)


def for_matter(snapshot: Snapshot, message: Message, intent: Intent) -> Form:
    matter, target = snapshot.matter_of(intent), {"card": message.key, "matter": intent.pk}
    offered = answers_for(matter, intent)
    if matter is None and intent.kind == Intent.Kind.BRIEF:
        return _ahead_of_time(message, intent, target)
    if matter is None:
        return Form([Control("button", _("All is well"), target | {"do": each}, is_main=True) for each in offered])
    if can_be_put_back(matter, intent):
        return Form([Control("button", _("Follow the work up as before"), target | {"do": "put_back"})])
    labels = _labels(matter, intent)
    answers = [_answer(meaning, labels[meaning], target) for meaning in offered]
    opened = message.opened if message.opened_for == intent.pk else ""
    note = who_will_read(matter, intent, opened)
    note = note if opened in NEED_A_NOTE or offered[:1] == (Meaning.TELL,) else _optional(note)
    if opened in offered:
        return _form(matter, intent, Meaning(opened), target, note)
    theirs, undo = matter.said_by(intent.recipient), []
    if theirs and (theirs[-1].question == intent or intent.is_answered) and can_be_taken_back(matter, theirs[-1]):
        undo.append(Control("button", _("Take it back"), target | {"do": "misread"}))
    if offered and opened == MORE:
        if any(each.status and each.words for each in theirs):
            answers.append(Control("button", _("Withhold what I said"), target | {"do": "withhold"}))
        rest = answers if intent.is_answered else answers[IN_VIEW:]
        return Form([*rest, _opener(_("Back"), "", target)], note, is_open=True)
    if intent.is_answered or not offered:
        return Form([*undo, *([_opener(_("Change my answer…"), MORE, target)] if offered else [])])
    in_view = [replace(answers[0], is_main=True), *answers[1:IN_VIEW], *undo]
    if intent.kind == Intent.Kind.APPROVAL:
        return Form(in_view)
    return Form([*in_view, _opener(_("More…"), MORE, target)], note)


def _ahead_of_time(message: Message, listing: Intent, target: Target) -> Form:
    """For a brief's matter that nobody has been asked about. See outreach.brief.buttons."""
    if listing.recipient_id != listing.about_id:
        label = _("Ask %(name)s how it is going") % {"name": listing.about.display_name[:20]}
        return Form([Control("button", label, target | {"do": Meaning.NUDGE})])
    if (message.opened, message.opened_for) != (Meaning.LATER, listing.pk):
        return Form([_answer(Meaning.DONE, _("It is done"), target), _answer(Meaning.LATER, _("New date…"), target)])
    readers = _("Managers, HR and colleagues who ask or are asked about this will read it.")
    if listing.item and listing.item.origin_id:
        readers += " " + _("It may also be written to the tracker.")
    return _with_fields(Meaning.LATER, target, _("I will stay quiet until then."), _optional(readers))


def _optional(readers: str) -> str:
    return _("Note (optional). %(readers)s") % {"readers": readers}


def _labels(matter: Matter, intent: Intent) -> dict[Meaning, str]:
    return {
        Meaning.DONE: _("It is done"),
        Meaning.LATER: _("Ask me later…") if is_for_a_manager(intent) else _("New date…"),
        Meaning.BLOCKED: _("I am blocked…"),
        Meaning.ON_IT: _("I am on it"),
        Meaning.WAITING: _("Waiting for someone outside…"),
        Meaning.NOT_MINE: _("It is not mine"),
        Meaning.NOT_A_PROMISE: _("That was not a promise"),
        Meaning.TELL: _("Send the note"),
        Meaning.DECIDE: _("Decide…"),
        Meaning.QUESTION: _("Ask %(name)s…") % {"name": matter.turn_of(intent).person.display_name[:20]},
        Meaning.TAKE: _("I will handle it"),
        Meaning.HAND_TO: _("Hand over…"),
        Meaning.DISMISS: _("Stop following"),
        Meaning.APPROVE: _("Approve"),
        Meaning.REJECT: _("Refuse"),
    }


def _answer(meaning: Meaning, label: str, target: Target) -> Control:
    if meaning in (*TAKE_A_TIME, *TAKE_A_PERSON):
        return _opener(label, meaning, target)
    return Control("button", label, target | {"do": meaning})


def _opener(label: str, of: str, target: Target) -> Control:
    return Control("button", label, target | {"do": "open", "of": of})


def _form(matter: Matter, intent: Intent, meaning: Meaning, target: Target, note: str) -> Form:
    turn = matter.turn_of(intent)
    told = {"name": turn.person, "manager": matter.company.manager_of(turn.person) or _("a manager")}
    hints = {
        Meaning.LATER: _("I will stay quiet until then."),
        Meaning.WAITING: _("I will stay quiet until then, or for a while if you do not know when."),
        Meaning.BLOCKED: _(
            "Say in the note what you need. If you name a colleague, I will ask them instead of you and tell their "
            "manager; for another department, a manager approves first. With no name, I will ask %(manager)s to help."
        ),
        Meaning.DECIDE: _("Write your decision in the note, set a date, or both. I will tell %(name)s in your name."),
        Meaning.QUESTION: _("Write your question in the note. I will put it to %(name)s, and bring you the answer."),
        Meaning.HAND_TO: _("I will tell both of them that you handed it over, and ask the new holder from now on."),
    }
    return _with_fields(meaning, target, hints.get(meaning, "") % told, note)


def _with_fields(meaning: Meaning, target: Target, hint: str, note: str = "") -> Form:
    is_complete = meaning not in (Meaning.LATER, Meaning.HAND_TO)
    time = _("By when (optional)") if is_complete else _("By when")
    person = _("Waiting for whom (optional)") if is_complete else _("To whom")
    return Form(
        [Control("button", _("Send"), target | {"do": meaning}, is_main=True), _opener(_("Back"), "", target)],
        note=note,
        time=time if meaning in TAKE_A_TIME else "",
        person=person if meaning in TAKE_A_PERSON else "",
        hint=hint,
        is_open=True,
        is_complete=is_complete,
    )


def for_message(snapshot: Snapshot, message: Message) -> Form:
    target, controls = {"card": message.key}, []
    if message.buttons:
        # More than two do not fit side by side on a phone.
        kind: Any = "option" if len(message.buttons) > 2 else "button"
        return Form(
            [
                Control(kind, each["label"], target | {"do": each["do"], "matter": each["matter"]})
                for each in message.buttons
            ]
        )
    if message.in_reply_to_id:
        return Form()
    # Much in a brief is going well, so it has no button that ends it all.
    asked = [each for each in snapshot.said_by(message) if each.kind != Intent.Kind.BRIEF]
    if sum(Meaning.DISMISS in answers_for(snapshot.matter_of(each), each) for each in asked) > 1:
        if (message.opened, message.opened_for) == (Meaning.HAND_TO, None):
            return _with_fields(Meaning.HAND_TO, target, _("All the matters on this card go to this colleague."))
        controls.append(Control("button", _("Stop following all of these"), target | {"do": Meaning.DISMISS}))
        controls.append(_opener(_("Hand all of these to a colleague…"), Meaning.HAND_TO, target))
    asides = {"useful": _("Useful"), "not_useful": _("Not useful")} if message.was_useful is None else {}
    asides["why"] = _("Why was I contacted?")
    return Form(controls + [Control("aside", label, target | {"do": do}) for do, label in asides.items()])
