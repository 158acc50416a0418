"""The lists of work on a manager's page. Each is cut to a page as ids, and then all are loaded together."""

from collections import Counter
from collections.abc import Collection, Container, Iterable
from typing import Any, NamedTuple

from django.core.paginator import Page
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.http import HttpRequest

from concerns.lifecycle import open_concerns
from concerns.models import Concern, Intent
from concerns.titles import is_discreet
from console import roles
from console.paging import page_of
from console.work_rows import rows_by_item
from outreach import managing
from outreach.models import Answer
from outreach.overview.holding import holding_turns, reported_done
from outreach.overview.sight import OPEN, only_overheard, seen_by, with_nobody_to_ask
from outreach.overview.standings import Survey
from outreach.overview.words import MOST_NAMED
from people.models import Person

PAGE_SIZE = 20
BACKLOG_PAGE_SIZE = PEOPLE_PAGE_SIZE = 100
MOST_PROJECTS = 24


class Listed(NamedTuple):
    item: str
    concern: int
    state: str
    holder: str
    is_escalated: bool


def work_lists(request: HttpRequest, manager: Person | None) -> dict[str, Any]:
    """An admin who is also a manager has their own team's lists, but everyone's backlog and ownerless work."""
    rows = seen_by(manager).filter(state=OPEN).values_list("pk", "title", "project")
    work = {pk: (title, project) for pk, title, project in rows}
    matters = _matters(manager)
    survey = Survey(focus={*work, *(each.item for each in matters)})
    followed = [each for each in matters if each.state != Concern.State.BACKLOG]
    troubled = {each.item: each for each in followed if each.is_escalated or each.state == Concern.State.STALLED}

    def visible(ids: Iterable[str]) -> list[str]:
        return [pk for pk in ids if pk in work and is_discreet(survey.policy, *work[pk])]

    ids = {
        "dangers": visible(survey.outlook.dangers),
        "matters": list(troubled),
        "others": [each.item for each in followed if each.item not in troubled],
        "ownerless": _ownerless(None if roles.is_admin(request) else work, survey),
        "reported": visible(reported_done().values_list("item", flat=True)),
    }
    pages = {name: page_of(request, name, each, PAGE_SIZE) for name, each in ids.items()}
    _load(pages.values(), matters, survey)
    sizes = Counter(project for _title, project in work.values() if project)
    projects = [name for name, _size in sizes.most_common() if is_discreet(survey.policy, name)]
    return pages | {
        "backlog": page_of(request, "page", _backlog(request, matters), BACKLOG_PAGE_SIZE),
        "followed_up": page_of(request, "people", _holders(request, followed), PEOPLE_PAGE_SIZE),
        "projects": projects[:MOST_PROJECTS],
        "project_count": len(projects),
    }


def approvals_waiting(manager: Person) -> QuerySet[Intent]:
    sensitive = Concern.objects.filter(roles.is_sensitive(), pk=OuterRef("concern"))
    approvals = managing.approvals_for(manager).exclude(Exists(sensitive))
    return approvals.select_related("concern__item", "concern__owner", "turn__person__department")


def newest_answer() -> int:
    """A page's forms send this back, so that what was answered after it was drawn is not overridden."""
    return Answer.objects.aggregate(newest=Max("pk"))["newest"] or 0


def _matters(manager: Person | None) -> list[Listed]:
    """Those that wait on the manager come first."""
    matters = managing.team_concerns(manager).exclude(roles.is_sensitive())
    if manager:
        matters = matters.exclude(Exists(only_overheard(manager).filter(pk=OuterRef("item"))))
    escalations = Intent.objects.filter(kind=Intent.Kind.ESCALATE, status=Intent.Status.SENT, turn__is_over=False)
    rows = matters.values_list("item", "pk", "state", "holder", Exists(escalations.filter(concern=OuterRef("pk"))))
    return sorted(map(Listed._make, rows), key=lambda each: not (manager and each.holder == manager.pk))


def _ownerless(among: Container[str] | None, survey: Survey) -> list[str]:
    items = with_nobody_to_ask(survey.now).order_by("due_on", "due_at", "pk")
    return [
        pk
        for pk, *names in items.values_list("pk", "title", "project")
        if (among is None or pk in among) and is_discreet(survey.policy, *names)
    ]


def _load(pages: Collection["Page[Any]"], matters: list[Listed], survey: Survey) -> None:
    """Put rows in place of the ids. Work in danger has no timeline yet, so it leads to those of what holds it up."""
    rows = rows_by_item((pk for page in pages for pk in page), survey)
    concerns = {each.item: each.concern for each in matters}
    for row in rows.values():
        blockers = row.standing.danger.blockers[:MOST_NAMED] if row.standing.danger else []
        row.timelines = [(each.title, concerns[each.pk]) for each in blockers if each.pk in concerns]
    for page in pages:
        page.object_list = [rows[pk] for pk in page]


def _backlog(request: HttpRequest, matters: list[Listed]) -> QuerySet[Concern]:
    backlog = Concern.objects.filter(state=Concern.State.BACKLOG).select_related("item", "owner")
    theirs = [each.concern for each in matters if each.state == Concern.State.BACKLOG]
    return backlog if roles.is_admin(request) else backlog.filter(pk__in=theirs)


def _holders(request: HttpRequest, followed: list[Listed]) -> list[dict[str, Any]]:
    """Who holds each matter. In order of name, since it is no ranking."""
    ids = {each.concern for each in followed}
    turns = holding_turns(open_concerns()).filter(person__in=roles.editable_people(request))
    rows = turns.values_list("concern", "person__display_name", "person")
    counts = Counter((name, person) for concern, name, person in rows if concern in ids)
    return [{"name": name, "person_id": person, "matters": n} for (name, person), n in sorted(counts.items())]
