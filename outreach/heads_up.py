"""N11: the early warning that a task will miss its date unless something changes."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from concerns.danger import Outlook, cause_lines, load_outlook
from concerns.foresight import causes_for, readers_of
from concerns.models import Intent
from concerns.reasons import Reason
from concerns.sources import Sources
from concerns.titles import headline
from facts.models import WorkItem
from outreach.notices import notice
from outreach.policy import why_unreachable
from outreach.wording.words import Words
from people.company import Company
from people.models import Person
from people.times import when

MOST_CAUSES = 3


@notice(Reason.IN_DANGER)
def _warning(notices: list[Intent], company: Company) -> list[Words | Reason]:
    if not company.policy.notice_danger:
        return [Reason.RULE_OFF for _each in notices]
    items = [each.item for each in notices if each.item]
    # With what they hold up in turn, as that sets their priority.
    only = {pk for item in items for pk in (item.pk, *(each["id"] for each in item.holds_up))}
    outlook, sources = load_outlook(company.policy, company.now, only=only), Sources.load()
    return [_read(each, outlook, company, sources) for each in notices]


def _read(warning: Intent, outlook: Outlook, company: Company, sources: Sources) -> Words | Reason:
    reader, danger = warning.recipient, outlook.dangers.get(warning.item_id or "")
    if danger is None or not (causes := causes_for(reader, danger, sources)):
        return Reason.OUT_OF_DANGER
    item = danger.item
    is_as_decided = (item.owner_id, str(item.due)) == (warning.about_id, warning.content["due"])
    if not is_as_decided or reader not in (readers := list(readers_of(danger, outlook, company))):
        return Reason.MOVED_ON
    others = [each for each in readers if each != reader and causes_for(each, danger, sources)]
    others = [each for each in others if not why_unreachable(each, company, in_emergency=False)]
    return Words(
        headline(item.title),
        warning_statement(),
        facts_of(item, reader),
        at_most(cause_lines(danger, reader, causes)),
        _("I am telling %(name)s too.") % {"name": others[0]} if others and reader == item.owner else "",
    )


def warning_statement() -> str:
    return _("As things stand, this may miss its due date. I am telling you early, and no answer is needed.")


def facts_of(item: WorkItem, reader: Person) -> list[str]:
    facts = [item.project] if item.project else []
    if item.owner != reader:
        facts.append(_("Owner: %(name)s") % {"name": item.owner})
    if item.due:
        facts.append(_("Due %(when)s") % {"when": when(item.due, reader)})
    if item.priority != WorkItem.Priority.NORMAL:
        facts.append(_("Priority: %(priority)s") % {"priority": item.get_priority_display()})
    return facts


def at_most(causes: list[str]) -> list[str]:
    if (more := len(causes) - MOST_CAUSES) <= 0:
        return causes
    rest = ngettext("%(n)d more item holds it up.", "%(n)d more items hold it up.", more) % {"n": more}
    return [*causes[:MOST_CAUSES], rest]
