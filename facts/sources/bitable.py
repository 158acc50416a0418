"""Bitable tables used as trackers: each row is a task, and the admin says which column is which."""

import hashlib
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.feishu import bitable
from connectors.feishu.bitable import Record, TableLink
from connectors.feishu.documents import resolve_wiki
from facts.items import record_activity
from facts.models import Source, TrackerColumns, WorkItem
from facts.sources.bitable_columns import check_columns, fields_of, mapped, state_of
from facts.sources.health import SourceError
from facts.sources.refusals import needing
from facts.sources.sync import cancel_missing, label, sync_item
from facts.sources.trackers import Roster, choose_owner

State = WorkItem.State

SCOPE = "bitable:app:readonly"


def poll(source: Source) -> None:
    started = timezone.now()
    try:
        link = bitable.table_link(source.address)
    except ValueError as error:
        raise SourceError(str(error)) from error
    if not (mapping := TrackerColumns.objects.filter(source=source).first()):
        raise SourceError(_("Say which columns hold the title, the owner, the due date and the status."))
    base = source.cursor.get("base") or _base(link)
    _check_watched_once(source, base, link)
    rows = _rows(source, mapping, base, link)
    known = WorkItem.objects.filter(pk__startswith=_prefix(base, link)).in_bulk()
    # Notes from another column would all look new.
    old_notes = source.cursor.get("notes", {}) if source.cursor.get("notes_in") == mapping.progress else {}
    roster, notes = Roster(), {}
    for item_id, row in rows.items():
        item, state = known.get(item_id), state_of(row, mapping)
        if state != State.OPEN and (item is None or item.state == state):
            continue
        fields = fields_of(row, mapping) | {"state": state, "url": link.to_record(row.id)}
        fields["owner"] = choose_owner(roster.people(row.people(mapping.owner)), item)
        notes[row.id] = note = _digest(row.text(mapping.progress))
        # Together, so that nobody sees a late row without the note that excuses it.
        with transaction.atomic():
            item = sync_item(source, item_id, fields, started)
            if item and note and note != old_notes.get(row.id, note):
                at = _written_at(row, source)
                key = f"bitable-note:{_digest(f'{item_id} {note} {row.changed_at or at}')}"
                record_activity(roster.person(row.changed_by), item, source=label(source), at=at, key=key)
    cancel_missing(source, rows, started)
    source.cursor = {"base": base, "table": link.table_id, "notes_in": mapping.progress, "notes": notes}


def _base(link: TableLink) -> str:
    if not link.is_wiki:
        return link.token
    unshared = _("The app cannot open this wiki page. Check the link, and add the app to the page.")
    with needing("wiki:node:read", dict.fromkeys((131005, 131006), unshared)):
        kind, token = resolve_wiki(link.token)
    if kind != "bitable":
        raise SourceError(_("This wiki page holds a %(kind)s, not a Bitable.") % {"kind": kind})
    return token


def _prefix(base: str, link: TableLink) -> str:
    return f"bitable:{base}:{link.table_id}:"


def _check_watched_once(source: Source, base: str, link: TableLink) -> None:
    """A table has a wiki link as well as its own, and two mappings of it would fight over its items."""
    earlier = Source.objects.filter(kind=source.kind, is_enabled=True, pk__lt=source.pk)
    if twin := earlier.filter(cursor__base=base, cursor__table=link.table_id).first():
        raise SourceError(_("This table is watched already, as “%(name)s”.") % {"name": twin.name})


def _rows(source: Source, mapping: TrackerColumns, base: str, link: TableLink) -> dict[str, Record]:
    """By item id. A row with no title is a blank line of the table."""
    names = set(mapped(mapping).values())
    no_access = _("With advanced permissions on, the app needs the right to manage the Bitable.")

    def listing() -> dict[str, Record]:
        if not (found := bitable.records(base, link.table_id, names)):
            raise SourceError(f"{_('The table shows no rows, which is also how lost access looks.')} {no_access}")
        return {_prefix(base, link) + row.id: row for row in found if row.text(mapping.title)}

    advice = {
        **dict.fromkeys((91402, 1254003, 1254040), _("This Bitable does not exist, or was deleted.")),
        **dict.fromkeys((1254004, 1254041), _("The Bitable no longer has this table.")),
        91403: _("The app cannot open this Bitable. Use “Add document app” in its menu."),
        1254302: no_access,
    }
    with needing(SCOPE, advice):
        check_columns(mapping, bitable.columns(base, link.table_id))
        rows = listing()
        # A row can slip between two pages while the table is edited, so it takes two listings to call one deleted.
        if set(source.items.filter(state=State.OPEN).values_list("pk", flat=True)).difference(rows):
            rows |= listing()
    return rows


def _written_at(row: Record, source: Source) -> datetime:
    """The note changed since the last poll, though a lookup changes without the row's own time moving."""
    at = row.changed_at or timezone.now()
    return max(at, source.last_success_at or at)


def _digest(text: str) -> str:
    return text and hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
