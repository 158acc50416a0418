"""The leave and hours that people set for themselves. The policy bounds each, so that none amounts to opting out."""

from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models import Leave, Person, Policy
from people.worktime import DAY, WorkingTime, working_time

YEAR = timedelta(days=365)
# Sick leave is often entered after it began.
LATEST_ENTRY = timedelta(days=7)
# Leave that was in force for less than this has held nothing back.
SLIP = timedelta(hours=1)


class LeaveForm(forms.Form):
    first_day = forms.DateField(error_messages={"required": _("Choose the first and the last day of your leave.")})
    last_day = forms.DateField(required=False)

    def __init__(self, data: Any, person: Person, policy: Policy) -> None:
        super().__init__(data)
        self.person, self.policy = person, policy

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return {}
        zone = ZoneInfo(self.person.timezone)
        first, today = self.cleaned_data["first_day"], timezone.localdate(timezone=zone)
        last = self.cleaned_data["last_day"] or first
        if last < first:
            raise forms.ValidationError(_("Leave must end after it starts."))
        if first < today - LATEST_ENTRY or last > today + YEAR:
            raise forms.ValidationError(_("Choose days from a week ago to a year ahead."))
        starts_at, ends_at = (datetime.combine(day, time(), zone) for day in (first, last + DAY))
        for other in self.person.leaves.filter(starts_at__lt=ends_at, ends_at__gt=starts_at):
            if other.ends_at < min(starts_at + DAY, ends_at):
                # It was cancelled, or ends, during the first day.
                starts_at = other.ends_at
            else:
                code = "entered" if (other.starts_at, other.ends_at) == (starts_at, ends_at) else "overlap"
                raise forms.ValidationError(_("You already have leave on some of those days."), code)
        if (last - first).days + 1 > (left := leave_days_left(self.person, self.policy)):
            message = _("Days of leave you can still enter yourself: %(days)d. For more, ask your manager.")
            raise forms.ValidationError(message % {"days": left})
        return {"starts_at": starts_at, "ends_at": ends_at}


def leave_days_left(person: Person, policy: Policy) -> int:
    """Calendar days. What they entered counts until a year after it ends."""
    used = sum((leave.ends_at - leave.starts_at for leave in _charged(person)), timedelta())
    return max(policy.own_leave_days - round(used / DAY), 0)


def coming_leave(person: Person) -> QuerySet[Leave]:
    return person.leaves.filter(ends_at__gt=timezone.now())


def listed_leave(person: Person) -> QuerySet[Leave]:
    return coming_leave(person) | _charged(person)


def may_cancel(leave: Leave) -> bool:
    """Leave that has stopped clocks stays on the account, or cancelling it afterwards would make the days endless."""
    return leave.ends_at > timezone.now() or _was_a_slip(leave)


def cancel_leave(leave: Leave) -> None:
    now = timezone.now()
    if leave.starts_at >= now or (_was_a_slip(leave) and (leave.ends_at <= now or now - leave.starts_at < DAY)):
        leave.delete()
    else:
        leave.ends_at = min(now, leave.ends_at)
        leave.save()


def _charged(person: Person) -> QuerySet[Leave]:
    return person.leaves.filter(is_self_entered=True, ends_at__gt=timezone.now() - YEAR)


def _was_a_slip(leave: Leave) -> bool:
    entered = leave.history.values_list("history_date", flat=True).last() if leave.is_self_entered else None
    return entered is not None and min(timezone.now(), leave.ends_at) - entered < SLIP


class ContactForm(forms.ModelForm):  # type: ignore[type-arg]
    """Only what is changed is held to the bounds: a manager may have set something outside them."""

    class Meta:
        model = Person
        fields = ["work_hours_start", "work_hours_end", "max_proactive_contacts_per_day"]
        widgets = {name: forms.TimeInput({"type": "time"}, "%H:%M") for name in fields[:2]}

    def __init__(self, data: Any, person: Person, policy: Policy) -> None:
        super().__init__(data, instance=person)
        self.policy, self.company = policy, working_time(None, policy)
        self.fewest_hours = min(
            policy.own_hours_minimum, _hours_a_day(self.company.start, self.company.end, self.company)
        )
        self.lowest_limit = min(policy.own_limit_minimum, policy.daily_outreach_limit)
        if not policy.own_hours_allowed:
            del self.fields["work_hours_start"], self.fields["work_hours_end"]

    def clean_max_proactive_contacts_per_day(self) -> int | None:
        limit: int | None = self.cleaned_data["max_proactive_contacts_per_day"]
        bounds = {"lowest": self.lowest_limit, "highest": self.policy.daily_outreach_limit}
        is_new = limit != self.instance.max_proactive_contacts_per_day
        if is_new and limit is not None and not bounds["lowest"] <= limit <= bounds["highest"]:
            raise forms.ValidationError(_("Choose a daily limit from %(lowest)d to %(highest)d.") % bounds)
        return limit

    def clean(self) -> None:
        start, end = self.cleaned_data.get("work_hours_start"), self.cleaned_data.get("work_hours_end")
        is_new = (start, end) != (self.instance.work_hours_start, self.instance.work_hours_end)
        if is_new and start and end and _hours_a_day(start, end, self.company) < self.fewest_hours:
            message = _("Your hours must add up to at least %(hours)g a day, not counting the lunch break.")
            raise forms.ValidationError(message % {"hours": self.fewest_hours})


def _hours_a_day(start: time, end: time, company: WorkingTime) -> float:
    begins, ends = datetime.combine(date.min, start), datetime.combine(date.min if start < end else date.min + DAY, end)
    length = ends - begins
    if company.lunch_break:
        for day in (date.min, date.min + DAY):
            lunch_begins, lunch_ends = (datetime.combine(day, clock) for clock in company.lunch_break)
            length -= max(min(ends, lunch_ends) - max(begins, lunch_begins), timedelta())
    return length / timedelta(hours=1)


class BriefForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Person
        fields = ["wants_brief", "brief_at"]
        widgets = {"brief_at": forms.TimeInput({"type": "time"}, "%H:%M")}

    def __init__(self, data: Any, person: Person, policy: Policy) -> None:
        super().__init__(data, instance=person)
        self.policy = policy

    def clean(self) -> None:
        if self.policy.brief_at is None:
            raise forms.ValidationError(_("The company has not switched daily briefs on."))
        hours, clock = working_time(self.instance, self.policy), self.cleaned_data.get("brief_at")
        if clock is None or clock == self.instance.brief_at:
            return
        is_by_day = hours.start < hours.end
        if not (hours.start <= clock < hours.end if is_by_day else not hours.end <= clock < hours.start):
            message = _("Choose a time within your hours, %(start)s to %(end)s.")
            raise forms.ValidationError(message % {"start": f"{hours.start:%H:%M}", "end": f"{hours.end:%H:%M}"})
