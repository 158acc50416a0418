"""A form on one of the console's pages. If it is refused, the page comes back with what was typed and why."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django import forms
from django.contrib import messages
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _

from people.forms import stale
from people.forms.doubts import to_confirm
from people.forms.telling import Author, author_of, not_saved, told

Form = TypeVar("Form", bound=forms.BaseForm)


@dataclass(frozen=True)
class Drawn:
    """For console/parts/guards.html."""

    form: forms.BaseForm
    seen: str
    faults: list[str]
    to_confirm: str


@dataclass(frozen=True)
class Sheet(Generic[Form]):
    """`make` gives the form of the record as it is now, bound to the data if there is any."""

    request: HttpRequest
    name: str
    make: Callable[[Any], Form]
    author: Author = author_of

    def accepted(self) -> Form | None:
        merge = stale.merged(self.request.POST, self.make(None))
        if not merge.moves and (form := self.make(merge.data)).is_valid():
            return form
        merge.data.pop("csrfmiddlewaretoken", None)
        moved = [*told(merge, self.author), not_saved()] if merge.moves else []
        # In the session, so that the page keeps its own address and reloading it sends nothing again.
        self.request.session[f"typed:{self.name}"] = merge.data.urlencode(), moved
        return None

    def drawn(self) -> Drawn:
        form = self.make(None)
        seen = stale.seen(form)
        if (refused := self.request.session.pop(f"typed:{self.name}", None)) is None:
            return Drawn(form, seen, [], "")
        form = self.make(QueryDict(refused[0]))
        faults = [*refused[1], *(str(error) for errors in form.errors.values() for error in errors)]
        return Drawn(form, seen, faults, to_confirm(form.data, [form]))


def has_moved(request: HttpRequest, grounds: forms.BaseForm, author: Author = author_of) -> bool:
    """For a button, where nothing is typed. `grounds` is an unbound form of what its page showed."""
    merge = stale.moved(request.POST, grounds)
    if merge.moves:
        undone = _("That happened while your page was open, so nothing was done. Press again if you still mean it.")
        messages.warning(request, " ".join([*told(merge, author), undone]))
    return bool(merge.moves)
