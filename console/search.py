"""HR's filters. The history, its export and the charts all narrow the same way."""

from datetime import date, datetime, time, timedelta

from django import forms
from django.db.models import Count, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from concerns.models import Concern, Intent
from facts.models import WorkItem
from people.models import Department, Person
from people.models.bounds import validate_year

ANY = ("", _("Any"))
ABOUT_MESSAGES = ("person", "since", "until", "step", "level")

DAY = forms.DateInput(attrs={"type": "date"})


class SearchForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=200)
    person = forms.CharField(label=_("Sent to"), required=False, max_length=100)
    since = forms.DateField(label=_("Sent from"), required=False, validators=[validate_year], widget=DAY)
    until = forms.DateField(label=_("Sent up to"), required=False, validators=[validate_year], widget=DAY)
    owner = forms.CharField(label=_("Owner"), required=False, max_length=100)
    department = forms.ModelChoiceField(
        Department.objects.all(), label=_("Department, with those under it"), required=False, empty_label=ANY[1]
    )
    kind = forms.ChoiceField(label=_("Kind of work"), required=False, choices=[ANY, *WorkItem.Kind.choices])
    step = forms.ChoiceField(label=_("Kind of message"), required=False, choices=[ANY, *Intent.Kind.choices])
    level = forms.ChoiceField(
        label=_("Authorization level"), required=False, choices=[ANY, *Intent.Authorization.choices]
    )
    state = forms.ChoiceField(
        label=_("State"), required=False, choices=[ANY, ("open", _("Not closed")), *Concern.State.choices]
    )

    def clean_until(self) -> date | None:
        until: date | None = self.cleaned_data["until"]
        if until and until < (self.cleaned_data.get("since") or until):
            raise forms.ValidationError(_("The last day is before the first."))
        return until

    @property
    def has_filters(self) -> bool:
        return bool(set(self.changed_data) - {"q"})

    @property
    def picks_messages(self) -> bool:
        return self.is_valid() and any(self.cleaned_data[name] for name in ABOUT_MESSAGES)

    def messages(self) -> QuerySet[Intent]:
        """Those that were sent and match. Only they are listed, counted and charted."""
        sent = Intent.objects.filter(status=Intent.Status.SENT)
        if not self.is_valid():
            return sent
        chosen = self.cleaned_data
        if name := chosen["person"]:
            sent = sent.filter(recipient__in=_called(name))
        if since := chosen["since"]:
            sent = sent.filter(sent_at__gte=_start_of(since))
        if until := chosen["until"]:
            sent = sent.filter(sent_at__lt=_start_of(until + timedelta(days=1)))
        if kind := chosen["step"]:
            sent = sent.filter(kind=kind)
        return sent.filter(authorization_level=int(chosen["level"])) if chosen["level"] else sent

    def narrow(self, concerns: QuerySet[Concern]) -> QuerySet[Concern]:
        """A filter that cannot be read matches nothing, so that a slip never widens an export."""
        if not self.is_valid():
            return concerns.none()
        chosen = self.cleaned_data
        conditions = [_mentions(word) for word in chosen["q"].split()]
        if name := chosen["owner"]:
            conditions.append(Q(owner__in=_called(name)))
        if department := chosen["department"]:
            conditions.append(Q(owner__department__in=_with_those_under(department)))
        if kind := chosen["kind"]:
            conditions.append(Q(item__kind=kind))
        if self.picks_messages:
            conditions.append(Q(pk__in=self.messages().values("concern")))
        if state := chosen["state"]:
            conditions.append(~Q(state=Concern.State.CLOSED) if state == "open" else Q(state=state))
        return concerns.filter(*conditions)


def as_listed(concerns: QuerySet[Concern], form: SearchForm) -> QuerySet[Concern]:
    """The latest first. Messages are counted in a subquery, which runs only for the rows of a page."""
    sent = form.messages().filter(concern=OuterRef("pk"))
    contacts = Subquery(sent.values("concern").annotate(n=Count("pk")).values("n"))
    rows = concerns.select_related("item", "owner__department", "holder")
    if form.picks_messages:
        rows = rows.prefetch_related(Prefetch("intents", form.messages().select_related("recipient"), to_attr="picked"))
    return rows.annotate(contacts=Coalesce(contacts, 0)).order_by("-pk")


def _mentions(word: str) -> Q:
    items = WorkItem.objects.filter(Q(title__icontains=word) | Q(id__icontains=word))
    named = Person.objects.filter(display_name__icontains=word)
    owners = Person.objects.filter(Q(display_name__icontains=word) | Q(department__name__icontains=word))
    return Q(item__in=items) | Q(owner__in=owners) | Q(holder__in=named)


def _called(name: str) -> QuerySet[Person]:
    """A whole name or an id means that person alone: 张三 is not also 张三丰."""
    people = Person.objects.filter(Q(display_name__iexact=name) | Q(pk=name))
    return people if people.exists() else Person.objects.filter(display_name__icontains=name)


def _with_those_under(department: Department) -> set[int]:
    parents = dict(Department.objects.values_list("pk", "parent"))
    found = {department.pk}
    while children := {pk for pk, parent in parents.items() if parent in found} - found:
        found |= children
    return found


def _start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))
