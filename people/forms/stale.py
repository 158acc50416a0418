"""Noticing that a record has changed since its form was drawn.

A page carries a digest of each value that it showed. Set against what is typed and what is stored now, that tells
the reader's changes from other people's, and the two are merged for the reader to look over.
"""

import json
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any

from django import forms
from django.db.models import Model
from django.http import QueryDict
from django.utils import timezone

from people.forms.inputs import Inputs, digest, editable, in_words, shown, typed

SEEN = "_seen"

Digests = dict[str, str]
# One of the admin's inline formsets.
Formset = Any


@dataclass(frozen=True)
class Move:
    """One change that someone else made. With no `name`, the whole row was added or, with no `value`, removed."""

    row: Model | None
    name: str
    label: str
    value: str
    is_clash: bool = False


@dataclass
class Merge:
    data: QueryDict
    since: datetime
    moves: list[Move] = field(default_factory=list)


def seen(form: forms.BaseForm, formsets: Sequence[Formset] = ()) -> str:
    """The value of the page's hidden `_seen` input. The forms are unbound."""
    rows = {"": form} | {key: row for formset in formsets for key, row in _rows(formset).items()}
    digests = {key: _digests(row) for key, row in rows.items()}
    # The nonce tells two pages that look the same from two presses on one.
    return json.dumps({"at": timezone.now().timestamp(), "nonce": secrets.token_hex(8), "rows": digests})


def merged(data: QueryDict, form: forms.BaseForm, formsets: Sequence[Formset] = ()) -> Merge:
    """`data` as if it had been typed into these unbound forms of the record as it is now."""
    merge, rows = _read(data)
    if rows:
        _put(merge.data, "", _merged_row(merge, form, rows.get("", {}), typed(data, "")))
        for formset in formsets:
            _merge_formset(merge, formset, rows, data)
    return merge


def moved(data: QueryDict, form: forms.BaseForm) -> Merge:
    """For a page that showed the form's values, and had no inputs for them."""
    merge, rows = _read(data)
    before = rows.get("", {})
    merge.moves = [_move(form[name]) for name, now in _digests(form).items() if before.get(name, now) != now]
    return merge


def _read(data: QueryDict) -> tuple[Merge, dict[str, Digests]]:
    try:
        page = json.loads(data.get(SEEN, ""))
        rows = {key: dict(digests) for key, digests in page["rows"].items()}
        return Merge(data.copy(), datetime.fromtimestamp(page["at"], UTC)), rows
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, OSError):
        # A script, or a page of an earlier release, says nothing of what it saw.
        return Merge(data.copy(), timezone.now()), {}


def _move(each: forms.BoundField, is_clash: bool = False) -> Move:
    return Move(getattr(each.form, "instance", None), each.name, str(each.label), in_words(each), is_clash)


def _merged_row(merge: Merge, form: forms.BaseForm, before: Digests, mine: Inputs) -> Inputs:
    mine = dict(mine)
    for each in editable(form):
        stored = shown(each)
        was, now, wanted = before.get(each.name), digest(stored, stored), digest(mine, stored)
        if was != now:
            is_untouched = was in (None, wanted)
            if is_untouched:
                mine |= stored
            if was is not None and wanted != now:
                merge.moves.append(_move(each, is_clash=not is_untouched))
    return mine


def _merge_formset(merge: Merge, formset: Formset, before: dict[str, Digests], data: QueryDict) -> None:
    """The stored rows come first, as Django expects, and then those that were typed and are not stored."""
    prefix, label, blank = formset.prefix, str(formset.model._meta.verbose_name), formset.empty_form
    mine, rows = dict(_typed_rows(formset, data)), []
    for key, form in _rows(formset).items():
        if key in before and key in mine:
            rows.append(_merged_row(merge, form, before[key], mine.pop(key)) | shown(*form.hidden_fields()))
        else:
            rows.append(shown(*form))
            if form.instance.pk:
                merge.moves.append(Move(form.instance, "", label, " · ".join(filter(None, map(in_words, _own(form))))))
    for key, inputs in mine.items():
        is_gone, is_deleted = key in before, "DELETE" in inputs
        if is_gone and not is_deleted:
            merge.moves.append(Move(formset.model(pk=key.partition(":")[2] or None), "", label, ""))
        is_touched = any(digest(inputs, shown(each)) != before.get(key, {}).get(each.name) for each in _own(blank))
        if is_touched and not is_deleted:
            rows.append(inputs | shown(*blank.hidden_fields()))
    for name in [name for name in merge.data if name.startswith(f"{prefix}-")]:
        del merge.data[name]
    counts = {"TOTAL_FORMS": [str(len(rows))], "INITIAL_FORMS": [str(formset.initial_form_count())]}
    _put(merge.data, f"{prefix}-", shown(*formset.management_form) | counts)
    for index, inputs in enumerate(rows):
        _put(merge.data, f"{prefix}-{index}-", inputs)


def _rows(formset: Formset) -> dict[str, Any]:
    """A record has only one of some parts, which is then the same row before it is first saved as after."""
    if formset.fk.unique:
        return {f"{formset.prefix}:": form for form in formset.forms[:1]}
    return {f"{formset.prefix}:{form.instance.pk}": form for form in formset.initial_forms}


def _typed_rows(formset: Formset, data: QueryDict) -> Iterator[tuple[str, Inputs]]:
    rows = (typed(data, f"{formset.prefix}-{index}-") for index in range(formset.absolute_max))
    for index, inputs in enumerate(takewhile(bool, rows)):
        pk = "".join(inputs.get(formset.model._meta.pk.name, [])) or f"new{index}"
        yield f"{formset.prefix}:{'' if formset.fk.unique else pk}", inputs


def _own(form: forms.BaseForm) -> list[forms.BoundField]:
    return [each for each in editable(form) if each.name != "DELETE"]


def _digests(form: forms.BaseForm) -> Digests:
    return {each.name: digest(inputs := shown(each), inputs) for each in editable(form)}


def _put(data: QueryDict, prefix: str, inputs: Inputs) -> None:
    for name, values in inputs.items():
        if values:
            data.setlist(prefix + name, values)
        else:
            data.pop(prefix + name, None)
