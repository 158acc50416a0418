from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import messages
from django.db.models import BigIntegerField, Case, Q, QuerySet, When
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from outreach.models import Answer
from people.models import ChannelBinding, Person
from people.models.layers import Channel

Meaning = Answer.Meaning
LONGEST_HOLD = timedelta(days=366)
MOST_LISTED = 100


def is_valid(request: HttpRequest, form: forms.BaseForm) -> bool:
    """For the small forms that go back to their page, where any faults are shown at the top."""
    for errors in form.errors.values():
        for error in errors:
            messages.error(request, str(error))
    return form.is_valid()


def label_of(person: Person) -> str:
    return f"{person} · {person.department}" if person.department else str(person)


class PersonChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def __init__(self, people: QuerySet[Person], **kwargs: Any) -> None:
        active = people.filter(status=Person.Status.ACTIVE).select_related("department")
        super().__init__(active, empty_label=_("Choose a colleague"), **kwargs)

    def label_from_instance(self, person: Person) -> str:
        return label_of(person)

    def list_nearest(self, person: Person, chosen: str | None = None) -> None:
        """Anyone is still accepted. Those who are not listed are found through a search box."""
        people: Any = self.queryset
        circles = [
            Q(pk=chosen),
            Q(report_to=person) | Q(pk=person.report_to_id),
            Q(report_to__in=[person.report_to_id]),
            Q(department__in=[person.department_id]),
        ]
        nearness = Case(*(When(circle, then=rank) for rank, circle in enumerate(circles)), default=len(circles))
        nearest = list(people.order_by(nearness, "display_name").values_list("pk", flat=True)[: MOST_LISTED + 1])
        listed = people.in_bulk(nearest[:MOST_LISTED])
        self.widget.choices = [("", self.empty_label), *((pk, label_of(listed[pk])) for pk in nearest if pk in listed)]
        if len(nearest) > MOST_LISTED:
            self.widget.attrs |= {"data-search": reverse("colleagues"), "data-hint": _("Find someone else by name")}


def colleague_field(form: forms.Form, near: Person, chosen: str | None = None) -> forms.BoundField:
    choice: Any = form.fields["colleague"]
    choice.list_nearest(near, chosen)
    return form["colleague"]


class ChosenConcernsForm(forms.Form):
    concern = forms.Field(
        widget=forms.MultipleHiddenInput, error_messages={"required": _("Tick at least one matter first.")}
    )

    def clean_concern(self) -> list[int]:
        """Whether each exists is not said here, to someone who may have no right to know."""
        an_id = forms.IntegerField(min_value=0, max_value=BigIntegerField.MAX_BIGINT)
        return sorted({an_id.clean(value) for value in self.cleaned_data["concern"]})


class BacklogForm(ChosenConcernsForm):
    choice = forms.ChoiceField(choices=[(name, name) for name in ("follow", "ignore")])


class DecisionForm(ChosenConcernsForm):
    meaning = forms.TypedChoiceField(
        choices=[(each, each) for each in (Meaning.APPROVE, Meaning.REJECT, Meaning.DISMISS, Meaning.HAND_TO)],
        coerce=Meaning,
    )
    colleague = PersonChoice(Person.objects.all(), required=False)
    seen = forms.IntegerField(required=False)

    def clean_colleague(self) -> Person | None:
        if self.cleaned_data.get("meaning") != Meaning.HAND_TO:
            return None
        colleague: Person | None = self.cleaned_data["colleague"]
        if colleague is None:
            raise forms.ValidationError(_("Choose the colleague to hand it to."))
        return colleague


class HandOverForm(forms.Form):
    item = forms.Field(
        widget=forms.MultipleHiddenInput, error_messages={"required": _("Tick at least one matter first.")}
    )
    colleague = PersonChoice(
        Person.objects.all(), error_messages={"required": _("Choose the colleague to hand it to.")}
    )

    def clean_item(self) -> list[str]:
        return sorted({forms.CharField(max_length=200).clean(value) for value in self.cleaned_data["item"]})


class HoldForm(forms.Form):
    resume_on = forms.DateField(error_messages={"required": _("Choose the day on which follow-up resumes.")})
    note = forms.CharField(required=False, max_length=200)

    def __init__(self, data: Any, manager: Person) -> None:
        super().__init__(data)
        self.zone = ZoneInfo(manager.timezone)

    def clean_resume_on(self) -> datetime:
        day, today = self.cleaned_data["resume_on"], timezone.localdate(timezone=self.zone)
        if not today < day <= today + LONGEST_HOLD:
            raise forms.ValidationError(_("Choose a day after today, and within a year."))
        return datetime.combine(day, time(), self.zone)


class BindingForm(forms.ModelForm):  # type: ignore[type-arg]
    person = PersonChoice(Person.objects.exclude(channel_bindings__channel=Channel.FEISHU))

    class Meta:
        model = ChannelBinding
        fields = ["person", "channel", "channel_id"]
