"""Where a project's items and the links between them go on a time axis. Across is in percent, and down in pixels."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from django.utils import timezone

from facts.models import WorkItem
from outreach.overview.standings import NEVER, Standing

# As in projects.css.
ROW_HEIGHT = 48
# What lies further off is drawn at the edge, so that one stray date does not squeeze the rest.
LOOKS_BACK, LOOKS_AHEAD = timedelta(days=28), timedelta(days=120)
MOST_TICKS = 5
DAY = timedelta(days=1)


@dataclass
class Bar:
    item: WorkItem
    # None for another team's or another project's item, of which only the date is drawn.
    standing: Standing | None
    start: float
    due: float
    # Past `due` if the work is overdue, or is expected later.
    end: float
    tone: str

    @property
    def left(self) -> str:
        return _percent(self.start)

    @property
    def width(self) -> str:
        return _percent(self.due - self.start)

    @property
    def overrun(self) -> str:
        return _percent(self.end - self.due) if self.end > self.due else ""

    @property
    def right(self) -> str:
        return _percent(self.due)


@dataclass(frozen=True)
class Link:
    """From the end of what is needed, down or up, and across to the work that needs it."""

    from_x: str
    from_y: int
    to_x: str
    to_y: int
    holds_up: bool


@dataclass
class Axis:
    today: str = ""
    ticks: list[tuple[str, date]] = field(default_factory=list)
    bars: list[Bar] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


def draw(standings: list[Standing], prerequisites: Mapping[str, WorkItem], now: datetime) -> Axis:
    """Work with no date has no place on it."""
    own = {each.item.pk: each for each in standings}
    outside = {pk: item for pk, item in prerequisites.items() if item.state == WorkItem.State.OPEN}
    items = outside | {pk: each.item for pk, each in own.items()}
    dues = {pk: due for pk, item in items.items() if (due := _due(item, own.get(pk)))}
    if not dues:
        return Axis()
    ends = {pk: _end(due, own.get(pk), now) for pk, due in dues.items()}
    first = timezone.localdate(max(min(*dues.values(), now) - 3 * DAY, now - LOOKS_BACK))
    last = timezone.localdate(min(max(*ends.values(), now), now + LOOKS_AHEAD)) + 2 * DAY

    def x(moment: datetime) -> float:
        return 100 * min(max((moment - _midnight(first)) / (last - first), 0), 1)

    bars = {}
    for pk in _needed_first({pk: items[pk] for pk in dues}, dues):
        # No source says when work starts. It cannot have started before it existed, or before what it needs is due.
        item, due, standing = items[pk], dues[pk], own.get(pk)
        needed_by = [dues[each] for each in item.depends_on if dues.get(each, NEVER) < due]
        start = min(max([item.waiting_since, *needed_by]), due - DAY)
        bars[pk] = Bar(item, standing, x(start), x(due), x(ends[pk]), _tone(standing))
    step = -(-(last - first).days // MOST_TICKS)
    days = [first + n * DAY for n in range(0, (last - first).days - step // 2, step)]
    ticks = [(_percent(x(_midnight(day))), day) for day in days]
    return Axis(_percent(x(now)), ticks, list(bars.values()), list(_links(bars)))


def _due(item: WorkItem, standing: Standing | None) -> datetime | None:
    if standing and (due := standing.due or standing.expected_at):
        # What was finished early must not seem to run on.
        return due if standing.is_open else min(due, standing.now)
    return _midnight(item.due_on + DAY) if item.due_on else item.due_at


def _end(due: datetime, standing: Standing | None, now: datetime) -> datetime:
    if standing and not standing.is_open:
        return due
    return max(due, now, (standing and standing.expected_at) or due)


def _tone(standing: Standing | None) -> str:
    if standing is None:
        return "outside"
    if not standing.is_open:
        return "done"
    return "danger" if standing.danger else "overdue" if standing.is_overdue else "open"


def _needed_first(items: Mapping[str, WorkItem], dues: Mapping[str, datetime]) -> Iterator[str]:
    """By date, but each after what it needs. In a circle, whichever is met first comes last."""
    seen = set()

    def visit(pk: str) -> Iterator[str]:
        if pk in items and pk not in seen:
            seen.add(pk)
            for needed in items[pk].depends_on:
                yield from visit(needed)
            yield pk

    for pk in sorted(items, key=lambda pk: (dues[pk], pk)):
        yield from visit(pk)


def _links(bars: Mapping[str, Bar]) -> Iterator[Link]:
    middle = {pk: place * ROW_HEIGHT + ROW_HEIGHT // 2 for place, pk in enumerate(bars)}
    for pk, bar in bars.items():
        danger = bar.standing and bar.standing.danger
        for needed in (bars[each] for each in bar.item.depends_on if each in bars and each != pk):
            is_late = bool(bar.standing and bar.standing.is_open) and needed.tone in ("overdue", "danger")
            holds_up = is_late or bool(danger and needed.item in danger.blockers)
            lands_at = min(max(needed.end, bar.start), bar.end)
            yield Link(_percent(needed.end), middle[needed.item.pk], _percent(lands_at), middle[pk], holds_up)


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), timezone.get_current_timezone())


def _percent(share: float) -> str:
    return f"{share:.2f}%"
