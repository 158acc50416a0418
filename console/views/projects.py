"""A project's page, and the list of projects. A name can hold anything, so it comes in the query."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from console import roles, time_axis
from console.paging import page_of
from console.views.team import keeper
from console.work_rows import page_reader, row_of
from facts.log import storable_text
from outreach.overview import words
from outreach.overview.projects import load_project, prerequisites
from outreach.overview.sight import project_names, seen_by
from outreach.overview.standings import Survey

PAGE_SIZE = 60
NAMES_PAGE_SIZE = 200
MOST_OUTSIDE = 20


@roles.only(roles.manages)
def projects(request: HttpRequest) -> HttpResponse:
    viewer, survey = keeper(request), Survey()
    if not (name := storable_text(request.GET.get("name", ""))):
        names = page_of(request, "page", project_names(seen_by(viewer), survey.policy), NAMES_PAGE_SIZE)
        return render(request, "console/projects.html", {"page": names})
    project = load_project(name, viewer, survey)
    if not project.standings:
        raise Http404
    page, reader = page_of(request, "page", project.standings, PAGE_SIZE), page_reader()
    needed = prerequisites(list(page), viewer, survey)
    rows = [row_of(each, reader, survey.policy) for each in page]
    for row in rows:
        row.reasons += words.still_needed(row.standing, needed)
    in_project = {each.item.pk for each in project.standings}
    outside = dict([(pk, item) for pk, item in needed.items() if pk not in in_project][:MOST_OUTSIDE])
    context = {
        "name": name,
        "counts": words.counts(project.standings),
        "unseen": project.unseen and words.unseen(project.unseen),
        "axis": time_axis.draw(list(page), outside, survey.now),
        "page": page,
        "rows": rows,
    }
    return render(request, "console/project.html", context)
