"""A project, as far as one reader may see it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from concerns.titles import is_discreet
from facts.matching import holds, name_of
from facts.models import ItemEvent, WorkItem
from outreach.overview.sight import OPEN, mentionable, seen_by
from outreach.overview.standings import Standing, Survey
from people.models import Person

FINISHED_LATELY = timedelta(days=30)


@dataclass(frozen=True)
class Project:
    name: str
    # Open or lately finished, the most pressing first.
    standings: list[Standing]
    # How many more are open with other teams. Without it, a part that is on time would pass for the whole.
    unseen: int


def load_project(name: str, reader: Person | None, survey: Survey, since: datetime | None = None) -> Project:
    work = seen_by(reader).filter(project=name)
    others = mentionable(reader).filter(project=name, state=OPEN).exclude(pk__in=work)
    unseen = sum(is_discreet(survey.policy, title) for title in others.values_list("title", flat=True))
    return Project(name, survey.of(open_or_done_since(work, since or survey.now - FINISHED_LATELY)), unseen)


def open_or_done_since(work: QuerySet[WorkItem], since: datetime) -> QuerySet[WorkItem]:
    done = ItemEvent.objects.filter(type=ItemEvent.Type.DONE, at__gte=since).values("item")
    return work.filter(Q(state=OPEN) | Q(state=WorkItem.State.DONE, pk__in=done))


def projects_meant(words: str, names: list[str]) -> list[str]:
    """That very name or, failing that, those that hold the words or are held by them: 星河项目 and 星河."""
    said = name_of(words)
    bare = name_of(words.strip().removesuffix("项目"))
    same = [name for name in names if name == words] or [name for name in names if name_of(name) in (said, bare)]
    return same or [name for name in names if holds(name_of(name), bare) or holds(said, name_of(name))]


def prerequisites(standings: list[Standing], reader: Person | None, survey: Survey) -> dict[str, WorkItem]:
    """By id, what these depend on directly. Whoever sees an item may know the title, owner and date of that."""
    ids = {pk for each in standings for pk in each.item.depends_on}
    items = mentionable(reader).filter(pk__in=ids).exclude(state=WorkItem.State.CANCELLED).select_related("owner")
    return {item.pk: item for item in items if is_discreet(survey.policy, item.title, item.project)}
