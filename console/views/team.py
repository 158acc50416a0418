"""A manager's page. `outreach.managing` checks each action against who is asking."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from console import roles
from console.forms import BacklogForm, DecisionForm, HoldForm, colleague_field, is_valid
from console.paging import page_of
from console.team_lists import approvals_waiting, newest_answer, work_lists
from console.work_rows import page_reader
from outreach import managing
from outreach.answers import Refused
from outreach.leavers import with_open_work
from outreach.overview.holds import Holds, hold_line
from people.models import Person
from people.reviewing import awaiting_review

PAGE_SIZE = 50
# In the session: the ticks and the colleague of a refused decision, for the page that says why.
REFUSED = "refused_decision"

Id = TypeVar("Id")


@roles.only(roles.manages)
def team(request: HttpRequest) -> HttpResponse:
    return _page(request)


def _page(request: HttpRequest, typed: QueryDict | None = None) -> HttpResponse:
    """`typed` is what a refused hold held."""
    # Read first, so that it is never newer than what the page shows.
    seen = newest_answer()
    manager = roles.person_of(request)
    leavers = roles.editable_people(request).filter(status=Person.Status.LEFT)
    context = work_lists(request, manager) | {
        "leavers": page_of(request, "leavers", with_open_work(leavers), PAGE_SIZE),
        "reviews": page_of(request, "reviews", _reviews(request, manager), PAGE_SIZE),
    }
    if manager:
        ticked, colleague = request.session.pop(REFUSED, ([], None))
        context |= {
            "ticked": ticked,
            "manager": manager,
            "has_team": manager.direct_reports.exists(),
            "approvals": approvals_waiting(manager),
            "colleague_field": colleague_field(DecisionForm(initial={"colleague": colleague}), manager, colleague),
            "seen": str(seen),
            "holds": manager.holds.all()[:10],
            "holds_in_force": [hold_line(each, page_reader()) for each in Holds().around(manager)],
            "typed": typed,
            "now": timezone.now(),
        }
    return render(request, "console/team.html", context)


def _reviews(request: HttpRequest, manager: Person | None) -> QuerySet[Person]:
    people = roles.editable_people(request)
    return awaiting_review(people if roles.is_admin(request) else people.filter(report_to=manager))


@require_POST
@roles.only(roles.manages)
def decide(request: HttpRequest) -> HttpResponse:
    manager, form = roles.require_person(request), DecisionForm(request.POST)
    is_complete, left = is_valid(request, form), form.cleaned_data.get("concern", [])
    if is_complete:
        decision = {name: form.cleaned_data[name] for name in ("meaning", "colleague", "seen")}
        left = for_each(request, left, lambda pk: managing.decide(manager, pk, **decision))
    if left:
        colleague = form.cleaned_data.get("colleague")
        request.session[REFUSED] = left, colleague and colleague.pk
    return redirect(reverse("team", query=request.GET))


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
            return redirect("team")
        except Refused as refusal:
            messages.error(request, str(refusal))
    return _page(request, typed=request.POST)


@require_POST
@roles.only(roles.manages)
def lift_hold(request: HttpRequest, hold_id: int) -> HttpResponse:
    manager = roles.require_person(request)
    try:
        managing.lift_hold(manager, hold_id)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("team")
    if Holds().around(manager):
        messages.warning(request, _("That hold has ended, but another still applies, so some messages go on waiting."))
    else:
        messages.success(request, _("The hold is lifted."))
    return redirect("team")


def keeper(request: HttpRequest) -> Person | None:
    """None stands for an admin, who looks after every team's backlog and leavers."""
    return None if roles.is_admin(request) else roles.require_person(request)


def for_each(request: HttpRequest, ids: Iterable[Id], act: Callable[[Id], object]) -> list[Id]:
    """One matter that has moved on since the page was drawn does not stop the others. Returns those refused."""
    done, refusals = 0, {}
    for pk in ids:
        try:
            act(pk)
            done += 1
        except Refused as refusal:
            refusals[pk] = str(refusal)
    if done:
        messages.success(request, ngettext("Done for %(n)d matter.", "Done for %(n)d matters.", done) % {"n": done})
    for sentence in sorted(set(refusals.values())):
        messages.error(request, sentence)
    return list(refusals)
