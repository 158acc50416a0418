"""The forms of a person's own page. Those for leave and hours are shared with the chat, in people.own_time."""

from typing import Any

from django import forms
from django.forms import model_to_dict
from django.utils.translation import gettext_lazy as _

from console.forms import PersonChoice
from facts.log import storable_text
from people.forms.doubts import Careful
from people.models import Person, WorkState
from people.own_time import ContactForm


class TextField(forms.CharField):
    def __init__(self, label: Any, **kwargs: Any) -> None:
        widget = forms.Textarea({"rows": 2})
        super().__init__(label=label, required=False, max_length=2000, widget=widget, **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class LinesField(TextField):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class WorkStateForm(forms.Form):
    current_focus = TextField(_("current focus"))
    recent_progress_summary = TextField(_("recent progress"))
    blockers = LinesField(_("blockers"), help_text=_("One a line."))
    employment_state = forms.CharField(label=_("employment state"), required=False, max_length=50)

    def __init__(self, data: Any, person: Person) -> None:
        self.instance = WorkState.objects.filter(person=person).first() or WorkState(person=person)
        super().__init__(data, initial=model_to_dict(self.instance))


class DelegateForm(forms.Form):
    def __init__(self, data: Any, person: Person) -> None:
        super().__init__(data, initial={"delegate": person.delegate_id})
        self.instance = person
        choice = PersonChoice(Person.objects.exclude(pk=person.pk), label=_("delegate"), required=False)
        self.fields["delegate"], choice.empty_label = choice, _("Nobody")
        choice.list_nearest(person, storable_text(self["delegate"].value() or ""))


class CarefulContactForm(Careful, ContactForm):
    """In the chat, a card asks before anything is changed."""
