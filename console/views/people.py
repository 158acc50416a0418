"""The org chart, and one person's record."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from concerns.lifecycle import open_concerns
from concerns.models import Turn
from console import org_chart as chart
from console import roles
from console.paging import page_of
from console.person_layers import layers_of, record_of
from facts.log import storable_text
from people.models import Person
from people.own_time import coming_leave
from people.reviewing import awaiting_review, mark_reviewed

MOST_BRANCHES = 24
MOST_FOUND = 20
PAGE_SIZE = 20


def _sees_anyone(request: HttpRequest) -> bool:
    return roles.sees_everyone(request) or roles.is_employee(request)


@roles.only(_sees_anyone)
def org_chart(request: HttpRequest) -> HttpResponse:
    visible = roles.visible_people(request)
    people = chart.on_chart(visible)
    root: Person | None
    if root_id := storable_text(request.GET.get("root", "")):
        root = get_object_or_404(visible.select_related("department"), pk=root_id)
    else:
        tops = list(chart.tops(people).select_related("department")[:2])
        root = tops[0] if len(tops) == 1 else None
    context: dict[str, object] = {
        "root": root,
        "above": root and visible.filter(pk=root.report_to_id).first(),
        "branches": page_of(request, "page", chart.branches(people, root), MOST_BRANCHES),
    }
    if name := storable_text(request.GET.get("q", "")).strip()[:100]:
        found = visible.filter(Q(display_name__icontains=name) | Q(aliases__icontains=name))
        context |= {"q": name, "found": found.select_related("department")[:MOST_FOUND]}
    return render(request, "console/org_chart.html", context)


@roles.only(_sees_anyone)
def person(request: HttpRequest, person_id: str) -> HttpResponse:
    person = get_object_or_404(roles.visible_people(request), pk=person_id)
    is_own = person == roles.person_of(request)
    record = record_of(
        person, with_notes=roles.may_read_notes(request, person), with_ids=is_own or roles.is_admin(request)
    )
    with_them = Turn.objects.filter(person=person, is_over=False).values("concern")
    concerns = open_concerns().filter(Q(owner=person) | Q(pk__in=with_them), pk__in=roles.visible_concerns(request))
    concerns = concerns.select_related("item", "owner", "holder")
    editable = roles.editable_people(request).filter(pk=person.pk)
    may_edit = editable.exists()
    context = {
        "person": person,
        "is_own": is_own,
        "layers": layers_of(record),
        "leaves": coming_leave(person),
        "concerns": page_of(request, "concerns", concerns, PAGE_SIZE),
        "may_edit": may_edit,
        "may_hand_over": may_edit and person.has_left,
        "awaits_review": may_edit and awaiting_review(editable).exists(),
    }
    return render(request, "console/person.html", context)


@require_POST
@roles.only(roles.manages)
def reviewed(request: HttpRequest, person_id: str) -> HttpResponse:
    person = get_object_or_404(roles.editable_people(request), pk=person_id)
    if awaiting_review(Person.objects.filter(pk=person.pk)).exists():
        mark_reviewed(person, source=f"console:{request.user.get_username()}")
    messages.success(request, _("Marked as reviewed."))
    return redirect("person", person.pk)
