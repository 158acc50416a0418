"""What every source does with the work it finds."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import Truncator

from facts.items import put_item
from facts.log import storable_text
from facts.models import Source, WorkItem


@transaction.atomic
def sync_item(source: Source, item_id: str, fields: Mapping[str, Any], as_of: datetime) -> WorkItem | None:
    """Store the item as it was at `as_of`, unless something newer is known. None if the news was too old.

    At the same instant, closed wins over open.
    """
    fields = {**_cleaned(fields), "origin": source, "as_of": as_of}
    known = WorkItem.objects.select_for_update(no_key=True).filter(pk=item_id).first()
    if known and known.as_of:
        reopens = known.state != WorkItem.State.OPEN and fields.get("state") == WorkItem.State.OPEN
        if as_of < known.as_of or (as_of == known.as_of and reopens):
            return None
    return put_item(item_id, fields, source=label(source))[0]


def cancel_missing(source: Source, seen: Collection[str], as_of: datetime) -> None:
    """After a complete listing that began at `as_of`: open items that it lacked have been deleted or moved."""
    open_ids = source.items.filter(state=WorkItem.State.OPEN).values_list("pk", flat=True)
    for item_id in set(open_ids).difference(seen):
        sync_item(source, item_id, {"state": WorkItem.State.CANCELLED}, as_of)


def label(source: Source) -> str:
    """How facts name it."""
    return f"{source.kind}:{source.name}"


def _cleaned(fields: Mapping[str, Any]) -> dict[str, Any]:
    """One odd title, link or date must not cost the item, or the rest of the poll."""
    cleaned = dict(fields)
    for name in cleaned.keys() & {"title", "private_title"}:
        cleaned[name] = Truncator(storable_text(cleaned[name]).strip()).chars(500)
    for name, blank in (("url", ""), ("due_at", None), ("due_on", None)):
        if cleaned.get(name):
            try:
                WorkItem._meta.get_field(name).clean(cleaned[name], None)  # type: ignore[union-attr]
            except ValidationError:
                cleaned[name] = blank
    return cleaned
