"""A manager's page. `outreach.managing` checks each action against who is asking."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from django.contrib import messages
from django.db.models import Case, Count, Exists, F, OuterRef, Prefetch, Q, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from concerns.models import Concern, Intent, Turn
from console import roles
from console.forms import BacklogForm, DecisionForm, HoldForm, colleague_field, is_valid
from console.paging import page_of
from outreach import managing
from outreach.answers import Refused
from outreach.leavers import with_open_work
from people.models import Person
from people.reviewing import awaiting_review

PAGE_SIZE = 50
BACKLOG_PAGE_SIZE = PEOPLE_PAGE_SIZE = 100

Id = TypeVar("Id")


@roles.only(roles.manages)
def team(request: HttpRequest) -> HttpResponse:
    manager = roles.person_of(request)
    matters = managing.team_concerns(manager).filter(pk__in=roles.visible_concerns(request))
    matters = matters.exclude(roles.is_sensitive())
    if manager:
        # Four lists are cut from these, and each is counted and then read.
        matters = Concern.objects.filter(pk__in=list(matters.values_list("pk", flat=True)))
    backlog = (managing.team_concerns(None) if roles.is_admin(request) else matters).filter(state=Concern.State.BACKLOG)
    followed = matters.exclude(state=Concern.State.BACKLOG)
    others = followed.exclude(_is_troubled()) if manager else followed
    leavers = roles.editable_people(request).filter(status=Person.Status.LEFT)
    context = {
        "backlog": page_of(request, "page", backlog.select_related("item", "owner"), BACKLOG_PAGE_SIZE),
        "others": page_of(request, "others", _theirs_first(others, manager), PAGE_SIZE),
        "followed_up": page_of(request, "people", _followed_up(request, followed), PEOPLE_PAGE_SIZE),
        "leavers": page_of(request, "leavers", with_open_work(leavers), PAGE_SIZE),
        "reviews": page_of(request, "reviews", _reviews(request, manager), PAGE_SIZE),
    }
    if manager:
        context |= _waiting_on(request, manager, followed)
    return render(request, "console/team.html", context)


def _escalations() -> QuerySet[Intent]:
    return Intent.objects.filter(kind=Intent.Kind.ESCALATE, status=Intent.Status.SENT, turn__is_over=False)


def _is_troubled() -> Q:
    return Q(state=Concern.State.STALLED) | Q(pk__in=_escalations().values("concern"))


def _theirs_first(concerns: QuerySet[Concern], manager: Person | None) -> QuerySet[Concern]:
    order = [Case(When(holder=manager, then=0), default=1)] if manager else []
    return concerns.select_related("item", "owner", "holder").order_by(*order, "pk")


def _followed_up(request: HttpRequest, concerns: QuerySet[Concern]) -> QuerySet[Any, Any]:
    """Whose turn it is on each matter. In order of name, since it is no ranking."""
    live = Turn.objects.filter(is_over=False)
    current = live.filter(concern__in=concerns, person__in=roles.editable_people(request)).exclude(
        Exists(live.filter(concern=OuterRef("concern"), pk__gt=OuterRef("pk")))
    )
    people = current.values("person_id", name=F("person__display_name"))
    return people.annotate(matters=Count("pk")).order_by("name", "person_id")


def _reviews(request: HttpRequest, manager: Person | None) -> QuerySet[Person]:
    people = roles.editable_people(request)
    return awaiting_review(people if roles.is_admin(request) else people.filter(report_to=manager))


def _waiting_on(request: HttpRequest, manager: Person, followed: QuerySet[Concern]) -> dict[str, Any]:
    matters = _theirs_first(followed.filter(_is_troubled()), manager).prefetch_related(
        Prefetch("intents", _escalations(), to_attr="escalations")
    )
    approvals = managing.approvals_for(manager).exclude(
        Exists(Concern.objects.filter(roles.is_sensitive(), pk=OuterRef("concern")))
    )
    return {
        "manager": manager,
        "has_team": manager.direct_reports.exists(),
        "approvals": approvals.select_related("concern__item", "concern__owner", "turn__person__department"),
        "matters": page_of(request, "matters", matters, PAGE_SIZE),
        "colleague_field": colleague_field(DecisionForm(), manager),
        "holds": manager.holds.all()[:10],
        "now": timezone.now(),
    }


@require_POST
@roles.only(roles.manages)
def decide(request: HttpRequest) -> HttpResponse:
    manager, form = roles.require_person(request), DecisionForm(request.POST)
    if is_valid(request, form):
        meaning, colleague = form.cleaned_data["meaning"], form.cleaned_data["colleague"]
        for_each(request, form.cleaned_data["concern"], lambda pk: managing.decide(manager, pk, meaning, colleague))
    return redirect("team")


@require_POST
@roles.only(roles.manages)
def sort_backlog(request: HttpRequest) -> HttpResponse:
    form = BacklogForm(request.POST)
    if is_valid(request, form):
        act = managing.follow_backlog if form.cleaned_data["choice"] == "follow" else managing.ignore_backlog
        for_each(request, form.cleaned_data["concern"], lambda pk: act(keeper(request), pk))
    return redirect("team")


@require_POST
@roles.only(roles.manages)
def hold(request: HttpRequest) -> HttpResponse:
    manager = roles.require_person(request)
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
        managing.lift_hold(roles.require_person(request), hold_id)
        messages.success(request, _("The hold is lifted."))
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("team")


def keeper(request: HttpRequest) -> Person | None:
    """None stands for an admin, who looks after every team's backlog and leavers."""
    return None if roles.is_admin(request) else roles.require_person(request)


def for_each(request: HttpRequest, ids: Iterable[Id], act: Callable[[Id], object]) -> None:
    """One matter that has moved on since the page was drawn does not stop the others."""
    done, refusals = 0, set()
    for pk in ids:
        try:
            act(pk)
            done += 1
        except Refused as refusal:
            refusals.add(str(refusal))
    if done:
        messages.success(request, ngettext("Done for %(n)d matter.", "Done for %(n)d matters.", done) % {"n": done})
    for sentence in sorted(refusals):
        messages.error(request, sentence)
