"""Saying who changed what while a form was open."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from people.edits import edits_in
from people.forms.stale import Merge, Move

Author = Callable[[Move, datetime], str]


def author_of(move: Move, since: datetime) -> str:
    """From the row's versions if it keeps any, and otherwise from the admin's log."""
    row: Any = move.row
    if hasattr(row, "history") and row.pk:
        for edit in edits_in([row.history.all()]):
            if edit.at >= since and (not move.name or any(each.field.name == move.name for each in edit.differences)):
                return name_of(edit.user) if edit.user else _("Qinghai")
    elif row:
        entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(row), object_id=row.pk)
        if entry := entries.filter(action_time__gte=since).order_by("pk").last():
            return name_of(entry.user)
    return ""


def name_of(user: Any) -> str:
    return str(getattr(user, "person", user))


def told(merge: Merge, author: Author = author_of) -> list[str]:
    return [
        _sentence(move)
        % {"name": author(move, merge.since) or _("Someone else"), "what": capfirst(move.label), "value": move.value}
        + (" " + _("Saving would replace that.") if move.is_clash else "")
        for move in merge.moves
    ]


def _sentence(move: Move) -> str:
    if move.name:
        return _("%(name)s changed “%(what)s” to “%(value)s”.") if move.value else _("%(name)s emptied “%(what)s”.")
    return _("%(name)s added to “%(what)s”: %(value)s") if move.value else _("%(name)s removed a row of “%(what)s”.")


def not_saved() -> str:
    return _(
        "This changed while your page was open, so nothing is saved yet. "
        "What you typed is kept: check it, and save again."
    )
