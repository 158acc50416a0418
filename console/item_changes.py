"""What a fact about a work item says, in words for a reader."""

from datetime import date, datetime

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from facts.models import Fact, WorkItem

CHOICES = {"kind": WorkItem.Kind, "priority": WorkItem.Priority, "state": WorkItem.State}


def describe_changes(fact: Fact) -> list[tuple[str, object]]:
    content = fact.content
    lines: list[tuple[str, object]] = []
    if "owner" in content:
        lines.append((_("Owner"), fact.person or _("nobody")))
    if due_at := content.get("due_at"):
        lines.append((_("Due"), datetime.fromisoformat(due_at)))
    elif due_on := content.get("due_on"):
        lines.append((_("Due"), date.fromisoformat(due_on)))
    elif content.keys() & {"due_at", "due_on"}:
        lines.append((_("Due"), _("no date")))
    lines += [(_label(name), choices(content[name]).label) for name, choices in CHOICES.items() if name in content]
    if content.get("stage"):
        lines.append((_label("stage"), WorkItem.Stage(content["stage"]).label))
    lines += [(_label(name), content[name]) for name in ("project", "note") if content.get(name)]
    if content.get("depends_on"):
        lines.append((_label("depends_on"), ", ".join(content["depends_on"])))
    moments = ("missing_since", "flagged_at", "waiting_since")
    lines += [(_label(name), datetime.fromisoformat(content[name])) for name in moments if content.get(name)]
    if content.get("confidence", 1) != 1:
        lines.append((_("Confidence"), f"{content['confidence']:.0%}"))
    return lines


def _label(name: str) -> str:
    return str(capfirst(next(each.verbose_name for each in WorkItem._meta.fields if each.name == name)))
