"""HR's filters. The history, its export and the charts all narrow the same way."""

from datetime import date, datetime, time, timedelta

from django import forms
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from concerns.models import Concern, Intent
from facts.models import WorkItem
from people.models import Department, Person
from people.models.bounds import validate_year

ANY = ("", _("Any"))

DAY = forms.DateInput(attrs={"type": "date"})


class SearchForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=200)
    person = forms.CharField(label=_("Owner or person contacted"), required=False, max_length=100)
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
    since = forms.DateField(label=_("Noticed from"), required=False, validators=[validate_year], widget=DAY)
    until = forms.DateField(label=_("Noticed up to"), required=False, validators=[validate_year], widget=DAY)

    def clean_until(self) -> date | None:
        until: date | None = self.cleaned_data["until"]
        if until and until < (self.cleaned_data.get("since") or until):
            raise forms.ValidationError(_("The last day is before the first."))
        return until

    @property
    def has_filters(self) -> bool:
        return bool(set(self.changed_data) - {"q"})

    def narrow(self, concerns: QuerySet[Concern]) -> QuerySet[Concern]:
        """A filter that cannot be read matches nothing, so that a slip never widens an export."""
        if not self.is_valid():
            return concerns.none()
        chosen = self.cleaned_data
        conditions = [_mentions(word) for word in chosen["q"].split()]
        if name := chosen["person"]:
            conditions.append(_involves(name))
        if department := chosen["department"]:
            conditions.append(Q(owner__department__in=_with_those_under(department)))
        if kind := chosen["kind"]:
            conditions.append(Q(item__kind=kind))
        if chosen["step"] or chosen["level"]:
            conditions.append(_has_step(chosen["step"], chosen["level"]))
        if state := chosen["state"]:
            conditions.append(~Q(state=Concern.State.CLOSED) if state == "open" else Q(state=state))
        if since := chosen["since"]:
            conditions.append(Q(opened_at__gte=_start_of(since)))
        if until := chosen["until"]:
            conditions.append(Q(opened_at__lt=_start_of(until + timedelta(days=1))))
        return concerns.filter(*conditions)


def as_listed(concerns: QuerySet[Concern]) -> QuerySet[Concern]:
    """The latest first. Messages are counted in a subquery, which runs only for the rows of a page."""
    sent = Intent.objects.filter(concern=OuterRef("pk"), status=Intent.Status.SENT)
    contacts = Subquery(sent.values("concern").annotate(n=Count("pk")).values("n"))
    rows = concerns.select_related("item", "owner__department", "holder")
    return rows.annotate(contacts=Coalesce(contacts, 0)).order_by("-pk")


def _mentions(word: str) -> Q:
    items = WorkItem.objects.filter(Q(title__icontains=word) | Q(id__icontains=word))
    named = Person.objects.filter(display_name__icontains=word)
    owners = Person.objects.filter(Q(display_name__icontains=word) | Q(department__name__icontains=word))
    return Q(item__in=items) | Q(owner__in=owners) | Q(holder__in=named)


def _involves(name: str) -> Q:
    """A whole name or an id means that person alone: 张三 is not also 张三丰."""
    people = Person.objects.filter(Q(display_name__iexact=name) | Q(pk=name))
    if not people.exists():
        people = Person.objects.filter(display_name__icontains=name)
    contacted = Intent.objects.filter(recipient__in=people, status=Intent.Status.SENT)
    return Q(owner__in=people) | Q(pk__in=contacted.values("concern"))


def _has_step(kind: str, level: str) -> Q:
    steps = Intent.objects.filter(kind=kind, status=Intent.Status.SENT) if kind else Intent.objects.all()
    if level:
        steps = steps.filter(authorization_level=int(level))
    return Q(pk__in=steps.values("concern"))


def _with_those_under(department: Department) -> set[int]:
    parents = dict(Department.objects.values_list("pk", "parent"))
    found = {department.pk}
    while children := {pk for pk, parent in parents.items() if parent in found} - found:
        found |= children
    return found


def _start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))
