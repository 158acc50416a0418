"""The card that asks before a dangerous call. Only a press of its button confirms, never any text."""

import json
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from outreach import chat
from people.models import Person
from skills import requests
from skills.catalog.actions import Action, Parameter
from skills.contacts.search import label
from skills.kit import SkillError
from skills.models import Run

TIME_TO_CONFIRM = timedelta(minutes=10)
CONFIRM, CANCEL = "confirm", "cancel"
# What is left of a card holds the closing line.
LONGEST = chat.LONGEST_TEXT - 200


def require_room(run: Run, action: Action) -> None:
    if len(_describe(run, action)) > LONGEST:
        message = _("This needs your confirmation, and is too long to show on a card (over %(limit)d characters).")
        raise SkillError(message % {"limit": LONGEST})


def ask(run: Run, action: Action) -> None:
    buttons = [chat.Button(_("Confirm and run"), CONFIRM, run.pk), chat.Button(_("Do not run"), CANCEL, run.pk)]
    run.card = requests.tell(
        run.request, _describe(run, action) + "\n\n" + _("Only you can confirm this, within 10 minutes."), buttons
    )
    run.due_at = timezone.now() + TIME_TO_CONFIRM
    run.save()
    requests.pause(run.request)


def has_lapsed(run: Run) -> bool:
    assert run.card
    return timezone.now() >= run.card.created_at + TIME_TO_CONFIRM


def show_status(run: Run) -> None:
    """The card keeps what was asked, and loses its buttons."""
    if run.card:
        asked = run.card.text.rpartition("\n\n")[0]
        chat.rewrite(run.card, f"{asked}\n\n{run.get_status_display()}")


def _describe(run: Run, action: Action) -> str:
    lines = [_("Please confirm: %(shortcut)s") % {"shortcut": _visible(run.title)[0]}]
    if run.machine:
        lines.append(_("Machine: %(name)s") % {"name": run.machine})
    known = {parameter.name: parameter for parameter in action.parameters}
    for name, value in run.args.items():
        parameter = known.get(name) or Parameter(name)
        if value not in (None, "", []) or value != parameter.default:
            shown = _contacts(value) if parameter.is_contact and value else value
            lines += _argument(" ".join(_visible(parameter.in_words)), shown)
    return "\n".join([*lines, *_visible(run.details)])


def _contacts(value: str | list[str]) -> str:
    ids = [value] if isinstance(value, str) else value
    people = Person.objects.in_bulk(ids)
    return "、".join(label(people[each]) for each in ids)


def _argument(name: str, value: Any) -> list[str]:
    """Each line of a longer value is marked, so that none can pass for a line of the card."""
    if isinstance(value, bool):
        value = _("Yes") if value else _("No")
    lines = _visible(value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False))
    return [f"{name}: {lines[0]}"] if len(lines) == 1 else [f"{name}:", *(f"│ {line}" for line in lines)]


def _visible(text: str) -> list[str]:
    """Control and direction characters are spelled out, as they could hide part of a command."""
    shown = "".join(each if each.isprintable() or each in "\n\u3000" else ascii(each)[1:-1] for each in text)
    return shown.split("\n") if shown else []
