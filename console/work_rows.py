"""Work as the pages list it, in the words that the chat uses too."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.utils import timezone

from concerns.titles import is_discreet
from facts.models import WorkItem
from facts.statuses import status_lines
from outreach.overview import words
from outreach.overview.standings import Standing, Survey
from people.models import Person, Policy


@dataclass
class Row:
    """What console/parts/work.html draws."""

    standing: Standing
    item: WorkItem
    project: str
    state: tuple[str, str]
    holder: str
    waited_for: str
    reasons: list[str]
    statuses: list[str]
    # Of other items that bear on this one: each title, with its concern's id.
    timelines: list[tuple[str, int]] = field(default_factory=list)


def page_reader() -> Person:
    """Stands for whoever is looking, so that times in sentences are on the same clock as the rest of the page."""
    return Person(timezone=timezone.get_current_timezone_name())


def row_of(standing: Standing, reader: Person, policy: Policy) -> Row:
    return Row(
        standing,
        standing.item,
        project=standing.item.project if is_discreet(policy, standing.item.project) else "",
        state=words.state(standing),
        holder=words.holder(standing),
        waited_for=words.waited_for(standing),
        reasons=words.reasons(standing, reader),
        statuses=status_lines(standing.statuses, reader),
    )


def rows_by_item(ids: Iterable[str], survey: Survey) -> dict[str, Row]:
    reader, items = page_reader(), WorkItem.objects.filter(pk__in=set(ids))
    return {each.item.pk: row_of(each, reader, survey.policy) for each in survey.of_own(items)}
