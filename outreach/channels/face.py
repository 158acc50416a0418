"""A message as it should look, in no channel's terms."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from django.utils.translation import gettext as _

from outreach.models import Attachment, Message
from people.directory import Account

MOST_COLLEAGUES_AS_BUTTONS = 12


@dataclass(frozen=True)
class Control:
    kind: Literal["button", "option", "aside"]
    label: str
    value: dict[str, Any]
    is_main: bool = False


@dataclass(frozen=True)
class Form:
    """Controls, and what can be filled in before one is pressed. Each field is given by its label, or left out."""

    controls: list[Control] = field(default_factory=list)
    note: str = ""
    time: str = ""
    person: str = ""
    # What its first control will do.
    hint: str = ""
    # The person has opened it, and it stands in place of the usual controls.
    is_open: bool = False
    # Its first control can be pressed with neither a time nor a person.
    is_complete: bool = True


@dataclass(frozen=True)
class Panel:
    """One matter."""

    title: str
    url: str
    details: str
    status: str
    words: str
    form: Form


@dataclass(frozen=True)
class Face:
    message: Message
    panels: list[Panel] = field(default_factory=list)
    footer: Form = field(default_factory=Form)
    # For its pickers, the likeliest first.
    colleagues: list[Account] = field(default_factory=list)
    file: Attachment | None = None
    # What was in the note field when a form was opened, or an answer refused.
    typed: tuple[int | None, str] = (None, "")

    @property
    def forms(self) -> list[Form]:
        return [*(panel.form for panel in self.panels), self.footer]


def as_buttons(form: Form, colleagues: list[Account]) -> list[Control]:
    """For where there are no pickers: a button for each of the likeliest choices."""
    if not (form.time or form.person):
        return form.controls
    answer, *others = form.controls
    days = {0: _("By the end of today"), 1: _("One more working day"), 3: _("Three more working days")}
    choices: list[tuple[str, dict[str, Any]]] = [(label, {"days": count}) for count, label in days.items() if form.time]
    choices += [
        (str(each), {"colleague": each.open_id}) for each in colleagues[:MOST_COLLEAGUES_AS_BUTTONS] if form.person
    ]
    if form.is_complete:
        choices.append((_("No date") if form.time else _("Nobody in particular"), {}))
    return [
        *(
            replace(answer, kind="option", label=label, value=answer.value | more, is_main=False)
            for label, more in choices
        ),
        *others,
    ]
