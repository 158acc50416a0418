"""A standing in words, the same on a page as in the chat."""

from collections.abc import Mapping

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from concerns.danger import cause_lines
from concerns.reasons import Reason
from concerns.titles import headline
from facts.models import WorkItem
from outreach.overview.holds import hold_line, state_in_words
from outreach.overview.standings import Standing
from people.models import Person
from people.times import when

MOST_NAMED = 3


def state(standing: Standing) -> tuple[str, str]:
    """A code, and its label."""
    item, concern = standing.item, standing.concern
    if item.state != WorkItem.State.OPEN:
        return item.state, item.get_state_display()
    if standing.is_reported_done:
        return "reported_done", _("Reported done")
    if concern:
        return "held" if standing.holds else concern.state, state_in_words(concern, standing.holds)
    if standing.is_overdue:
        return "overdue", _("Overdue")
    return item.stage or item.state, item.get_stage_display() or item.get_state_display()


def holder(standing: Standing) -> str:
    person, owner = standing.holder, standing.item.owner
    if person is None:
        return _("no known owner")
    return str(person) if person == owner else f"{person} · {handed_over(standing)}"


def handed_over(standing: Standing) -> str:
    return _("handed over from %(name)s") % {"name": standing.item.owner}


def waited_for(standing: Standing) -> str:
    """Whose word the follow-up waits for, if that is not its holder."""
    concern = standing.concern
    is_elsewhere = concern and concern.is_open and concern.holder != standing.holder
    return _("now with %(name)s") % {"name": concern.holder} if concern and is_elsewhere else ""


def reasons(standing: Standing, reader: Person) -> list[str]:
    """Why it is in danger or stuck, and what depends on that."""
    item = standing.item
    lines = _of_danger(standing, reader) + _of_follow_up(standing)
    lines += [hold_line(each, reader) for each in standing.holds]
    if standing.holds_up:
        lines.append(_("It holds up %(titles)s.") % {"titles": titles(standing.holds_up)})
    if standing.is_flagged and item.flagged_at:
        said = {"group": item.flagged_in, "when": when(item.flagged_at, reader)}
        lines.append(_("It was said to be at risk in %(group)s, %(when)s.") % said)
    if standing.is_open and item.is_out_of_date:
        lines.append(str(Reason.SOURCE_STALE.label))
    return lines


def still_needed(standing: Standing, prerequisites: Mapping[str, WorkItem]) -> list[str]:
    """The open items that it depends on, less those that `reasons` has named."""
    named = standing.danger.blockers if standing.danger else []
    needed = [prerequisites[pk] for pk in standing.item.depends_on if pk in prerequisites]
    needed = [each for each in needed if each.state == WorkItem.State.OPEN and each not in (*named, standing.item)]
    return [_("It waits for %(titles)s.") % {"titles": titles(needed)}] if needed and standing.is_open else []


def counts(standings: list[Standing]) -> list[tuple[str, int]]:
    """Those that are not zero. Work in danger or overdue is also counted as open."""
    counted = [
        (pgettext("a count of work", "Open"), sum(each.is_open for each in standings)),
        (_("In danger"), sum(bool(each.danger) for each in standings)),
        (_("Overdue"), sum(each.is_overdue for each in standings)),
        (_("Reported done"), sum(each.is_reported_done for each in standings)),
        (_("Finished lately"), sum(each.item.state == WorkItem.State.DONE for each in standings)),
    ]
    return [(label, count) for label, count in counted if count]


def unseen(count: int) -> str:
    return _("Open items of this project that are outside your team, and not shown: %(count)d.") % {"count": count}


def titles(items: list[WorkItem]) -> str:
    named = _(", ").join(_("“%(title)s”") % {"title": headline(each.title)} for each in items[:MOST_NAMED])
    more = len(items) - MOST_NAMED
    return _("%(titles)s and %(count)d more") % {"titles": named, "count": more} if more > 0 else named


def _of_danger(standing: Standing, reader: Person) -> list[str]:
    if not (danger := standing.danger):
        return []
    more = len(danger.causes) - MOST_NAMED
    rest = [_("…and %(count)d more") % {"count": more}] if more > 0 else []
    return cause_lines(danger, reader, danger.causes[:MOST_NAMED]) + rest


def _of_follow_up(standing: Standing) -> list[str]:
    if not (concern := standing.concern):
        return []
    if standing.is_reported_done:
        return [_("The source still says open.")]
    codes = [standing.escalation.reason if standing.escalation else concern.topic, concern.reason]
    if standing.statuses:
        # These say that nothing has been heard of it.
        codes = [code for code in codes if code not in (Reason.OVERDUE, Reason.GONE_QUIET)]
    # `reasons` has a fuller sentence for a flag.
    unsaid = (Reason.AWAITING_ANSWER, Reason.FLAGGED) if standing.is_flagged else (Reason.AWAITING_ANSWER,)
    return [str(Reason(code).label) for code in dict.fromkeys(codes) if code not in unsaid]
