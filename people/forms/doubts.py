"""Values that are allowed but seldom meant. A form asks about each once, and saves it when the box is ticked."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from people.models import Person
from people.models.bounds import validate_year

MEANT, HELD = "_meant", "_held"


class Careful(forms.BaseForm):
    """It refuses a slip in a year, and asks about a leaver and about its instance's `doubts`, if they are new."""

    def clean(self) -> Any:
        for name, value in list(self.cleaned_data.items()):
            try:
                if isinstance(value, date) and name in self.changed_data:
                    validate_year(value)
            except ValidationError as error:
                self.add_error(name, error)
        return super().clean()

    def is_valid(self) -> bool:
        """One that is held has nothing wrong with it, and is shown again so that other people's changes are seen."""
        return super().is_valid() and HELD not in self.data

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound and not self.errors and self.has_changed():
            for name, question in list(self._doubts()):
                key = hashlib.sha256(f"{self[name].html_name}{self[name].data}{question}".encode()).hexdigest()[:12]
                if key not in self.data.get(MEANT, ""):
                    self.add_error(name, ValidationError(question.replace("%", "%%"), "doubt", {"key": key}))

    def _doubts(self) -> Iterator[tuple[str, str]]:
        for name in self.changed_data:
            if isinstance(person := self.cleaned_data.get(name), Person) and person.has_left:
                yield name, _("%(name)s has left the company. Is that who you mean?") % {"name": person}
        for names, question in getattr(getattr(self, "instance", None), "doubts", dict)().items():
            if changed := [name for name in names if name in self.changed_data]:
                yield changed[0], question


def to_confirm(data: Any, bound: Iterable[forms.BaseForm]) -> str:
    """The value of the box that says yes to just the doubts raised so far. Empty if there is nothing to ask."""
    errors = [each for form in bound for of_a_field in form.errors.as_data().values() for each in of_a_field]
    keys = [each.params["key"] for each in errors if each.code == "doubt" and each.params]
    return " ".join([*data.get(MEANT, "").split(), *keys])
