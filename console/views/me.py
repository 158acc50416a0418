"""An employee's own page. Every action is on the person who is logged in."""

from copy import copy
from typing import Any
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import NON_FIELD_ERRORS
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from console import own_data, roles
from console.open_work import described_with_rows, work_held_by
from console.own_forms import CarefulContactForm, DelegateForm, WorkStateForm
from console.paging import page_of
from console.person_layers import layers_of
from console.sheets import Sheet
from people import own_time
from people.models import Leave, Person, Policy
from people.own_time import BriefForm, LeaveForm, leave_days_left
from people.writing import update_work_state
from skills.models import Memory
from skills.models.schedules import Schedule
from skills.schedules import keeping

PAGE_SIZE = 20


@never_cache
@login_required
def me(request: HttpRequest) -> HttpResponse:
    person, policy = roles.person_of(request), Policy.current()
    if person is None:
        return render(request, "console/me_unlinked.html")
    record = own_data.own_record(person)
    lists = {
        "contacts": own_data.contacts(request, person),
        "told": own_data.others_told(request, person),
        "words": own_data.words(request, person),
        "silences": own_data.silence_checks(person),
        "work": work_held_by(person),
        "runs": person.runs.select_related("request"),
    }
    pages = {name: page_of(request, name, rows, PAGE_SIZE) for name, rows in lists.items()}
    context = {
        **pages,
        "person": person,
        "policy": policy,
        "items": described_with_rows(pages["work"]),
        "schedules": keeping.coming(person),
        "memories": person.memories.select_related("request"),
        "layers": layers_of(record),
        "leaves": [(each, own_time.may_cancel(each)) for each in own_time.listed_leave(person)],
        "leave_days_left": leave_days_left(person, policy),
        "sheets": {name: sheet.drawn() for name, sheet in _sheets(request, person, policy).items()},
    }
    with timezone.override(ZoneInfo(person.timezone)):
        return render(request, "console/me.html", context)


@require_POST
@roles.only(roles.is_employee)
def cancel_schedule(request: HttpRequest, schedule_id: int) -> HttpResponse:
    schedule = get_object_or_404(Schedule, pk=schedule_id, person=roles.person_of(request))
    keeping.end(schedule, Schedule.Ending.CANCELLED)
    messages.success(request, _("Cancelled: %(schedule)s") % {"schedule": schedule.summary})
    return redirect("me")


@require_POST
@roles.only(roles.is_employee)
def forget(request: HttpRequest, memory_id: int) -> HttpResponse:
    if Memory.objects.filter(pk=memory_id).exists():
        get_object_or_404(roles.require_person(request).memories, pk=memory_id).delete()
    messages.success(request, _("Qinghai has forgotten that."))
    return redirect("me")


@require_POST
@roles.only(roles.is_employee)
@transaction.atomic
def correct_work_state(request: HttpRequest) -> HttpResponse:
    person = _locked(request)
    if (form := _accepted(request, person, "work_state")) is None:
        return _back_to("state")
    update_work_state(person.pk, source=f"console:{request.user.get_username()}", **form.cleaned_data)
    messages.success(request, _("Your work state is saved."))
    return redirect("me")


@require_POST
@roles.only(roles.is_employee)
@transaction.atomic
def add_leave(request: HttpRequest) -> HttpResponse:
    person = _locked(request)
    if not LeaveForm(request.POST, person, Policy.current()).has_error(NON_FIELD_ERRORS, "entered"):
        if (form := _accepted(request, person, "leave")) is None:
            return _back_to("leave")
        person.leaves.create(is_self_entered=True, **form.cleaned_data)
    messages.success(request, _("Your leave is saved."))
    return redirect("me")


@require_POST
@roles.only(roles.is_employee)
@transaction.atomic
def cancel_leave(request: HttpRequest, leave_id: int) -> HttpResponse:
    person = _locked(request)
    leave = get_object_or_404(person.leaves, pk=leave_id) if Leave.objects.filter(pk=leave_id).exists() else None
    if leave is None:
        messages.success(request, _("The leave is cancelled."))
    elif own_time.may_cancel(leave) and request.POST.get("ends") in (None, str(int(leave.ends_at.timestamp()))):
        own_time.cancel_leave(leave)
        messages.success(request, _("The leave is cancelled."))
    else:
        messages.warning(request, _("That leave has ended or changed meanwhile, so nothing more was done."))
    return redirect("me")


@require_POST
@roles.only(roles.is_employee)
@transaction.atomic
def set_delegate(request: HttpRequest) -> HttpResponse:
    person = _locked(request)
    if (form := _accepted(request, person, "delegate")) is None:
        return _back_to("leave")
    if form.has_changed():
        person.delegate = form.cleaned_data["delegate"]
        person.save(update_fields=["delegate"])
    messages.success(request, _("Your delegate is saved."))
    return redirect("me")


@require_POST
@roles.only(roles.is_employee)
@transaction.atomic
def set_contact(request: HttpRequest) -> HttpResponse:
    if (form := _accepted(request, _locked(request), "contact")) is None:
        return _back_to("hours")
    if form.has_changed():
        form.save()
    messages.success(request, _("Your hours and daily limit are saved."))
    return redirect("me")


@require_POST
@roles.only(roles.is_employee)
@transaction.atomic
def set_brief(request: HttpRequest) -> HttpResponse:
    if (form := _accepted(request, _locked(request), "brief")) is None:
        return _back_to("brief")
    if form.has_changed():
        form.save()
    messages.success(request, _("Your choice for the brief is saved."))
    return redirect("me")


@roles.only(roles.is_employee)
def download(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        own_data.everything(request, roles.require_person(request)),
        json_dumps_params={"ensure_ascii": False, "indent": 2},
        headers={"Content-Disposition": 'attachment; filename="qinghai-my-data.json"'},
    )


def _sheets(request: HttpRequest, person: Person, policy: Policy) -> dict[str, Sheet[Any]]:
    makers = {
        "work_state": lambda data: WorkStateForm(data, person),
        "leave": lambda data: LeaveForm(data, person, policy),
        "delegate": lambda data: DelegateForm(data, person),
        # Validating writes into the instance, and the rest of the page shows what is stored.
        "brief": lambda data: BriefForm(data, copy(person), policy),
        "contact": lambda data: CarefulContactForm(data, copy(person), policy),
    }
    return {name: Sheet(request, name, make) for name, make in makers.items()}


def _accepted(request: HttpRequest, person: Person, name: str) -> Any:
    return _sheets(request, person, Policy.current())[name].accepted()


def _back_to(section: str) -> HttpResponse:
    return redirect(f"{reverse('me')}#{section}")


def _locked(request: HttpRequest) -> Person:
    """So that two requests at once cannot both spend the same days of leave, nor undo a manager's edit."""
    return Person.objects.select_for_update(no_key=True).get(pk=roles.require_person(request).pk)
