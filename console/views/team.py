"""A manager's page. `outreach.managing` checks each action against who is asking."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from concerns.models import Concern, Intent
from console import roles
from console.forms import BacklogForm, DecisionForm, HoldForm, is_valid
from outreach import managing
from outreach.answers import Refused
from people.models import Person

BACKLOG_PAGE_SIZE = 100


@roles.only(roles.manages)
def team(request: HttpRequest) -> HttpResponse:
    backlog = managing.team_concerns(_backlog_keeper(request)).filter(state=Concern.State.BACKLOG)
    if not roles.is_admin(request):
        backlog = backlog.exclude(roles.is_sensitive())
    pages = Paginator(backlog.select_related("item", "owner"), BACKLOG_PAGE_SIZE)
    context = {"backlog": pages.get_page(request.GET.get("page"))}
    if manager := roles.person_of(request):
        context |= _waiting_on(manager)
    return render(request, "console/team.html", context)


def _waiting_on(manager: Person) -> dict[str, Any]:
    escalations = Intent.objects.filter(kind=Intent.Kind.ESCALATE, status=Intent.Status.SENT, turn__is_over=False)
    troubled = Q(state=Concern.State.STALLED) | Q(pk__in=escalations.values("concern"))
    sensitive = Concern.objects.filter(roles.is_sensitive())
    matters = managing.team_concerns(manager).filter(troubled).exclude(pk__in=sensitive)
    approvals = managing.approvals_for(manager).exclude(concern__in=sensitive)
    return {
        "manager": manager,
        "has_team": manager.direct_reports.exists(),
        "approvals": approvals.select_related("concern__item", "concern__owner", "turn__person__department"),
        "matters": matters.select_related("item", "owner", "holder").prefetch_related(
            Prefetch("intents", escalations, to_attr="escalations")
        ),
        "colleague_field": DecisionForm()["colleague"],
        "holds": manager.holds.all()[:10],
        "now": timezone.now(),
    }


@require_POST
@roles.only(roles.manages)
def decide(request: HttpRequest) -> HttpResponse:
    manager, form = _manager(request), DecisionForm(request.POST)
    if is_valid(request, form):
        meaning, colleague = form.cleaned_data["meaning"], form.cleaned_data["colleague"]
        _for_each(request, form.cleaned_data["concern"], lambda pk: managing.decide(manager, pk, meaning, colleague))
    return redirect("team")


@require_POST
@roles.only(roles.manages)
def sort_backlog(request: HttpRequest) -> HttpResponse:
    form = BacklogForm(request.POST)
    if is_valid(request, form):
        act = managing.follow_backlog if form.cleaned_data["choice"] == "follow" else managing.ignore_backlog
        _for_each(request, form.cleaned_data["concern"], lambda pk: act(_backlog_keeper(request), pk))
    return redirect("team")


@require_POST
@roles.only(roles.manages)
def hold(request: HttpRequest) -> HttpResponse:
    manager = _manager(request)
    form = HoldForm(request.POST, manager)
    if is_valid(request, form):
        try:
            managing.hold_team(manager, form.cleaned_data["resume_on"], form.cleaned_data["note"])
            messages.success(request, _("Your team's matters are on hold. Emergencies still go out."))
        except Refused as refusal:
            messages.error(request, str(refusal))
    return redirect("team")


@require_POST
@roles.only(roles.manages)
def lift_hold(request: HttpRequest, hold_id: int) -> HttpResponse:
    try:
        managing.lift_hold(_manager(request), hold_id)
        messages.success(request, _("The hold is lifted."))
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("team")


def _manager(request: HttpRequest) -> Person:
    if manager := roles.person_of(request):
        return manager
    raise PermissionDenied


def _backlog_keeper(request: HttpRequest) -> Person | None:
    """None stands for an admin, who looks after every team's backlog."""
    return None if roles.is_admin(request) else _manager(request)


def _for_each(request: HttpRequest, concern_ids: Iterable[int], act: Callable[[int], object]) -> None:
    """One matter that has moved on since the page was drawn does not stop the others."""
    done, refusals = 0, set()
    for concern_id in concern_ids:
        try:
            act(concern_id)
            done += 1
        except Refused as refusal:
            refusals.add(str(refusal))
    if done:
        messages.success(request, ngettext("Done for %(n)d matter.", "Done for %(n)d matters.", done) % {"n": done})
    for sentence in sorted(refusals):
        messages.error(request, sentence)
