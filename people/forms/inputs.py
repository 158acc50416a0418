"""A form's values as a browser sends them, to compare what was shown, what was typed and what is stored."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext as _

# By the name of each input, without the form's prefix.
Inputs = dict[str, list[str]]

LONGEST_QUOTE = 300


def editable(form: forms.BaseForm) -> list[forms.BoundField]:
    return [field for field in form.visible_fields() if not field.field.disabled]


def shown(*fields: forms.BoundField) -> Inputs:
    """What a browser would send for these fields of an unbound form, if nobody touched them."""
    return {name: values for field in fields for name, values in _inputs(field.field.widget, field.name, field.value())}


def typed(data: QueryDict, prefix: str) -> Inputs:
    return {name.removeprefix(prefix): values for name, values in data.lists() if name.startswith(prefix)}


def digest(inputs: Inputs, names: Iterable[str]) -> str:
    """A browser changes line ends and the order of a multiple choice, and leaves out what is empty."""
    plain = [sorted(filter(None, (each.replace("\r\n", "\n").strip() for each in inputs.get(n, [])))) for n in names]
    return hashlib.sha256(json.dumps(plain).encode()).hexdigest()[:12]


def in_words(field: forms.BoundField) -> str:
    kind, values = field.field, [value for values in shown(field).values() for value in values if value]
    if isinstance(kind, forms.BooleanField):
        return _("Yes") if values else _("No")
    if isinstance(kind, forms.ModelChoiceField) and kind.queryset is not None:
        values = [str(row) for row in kind.queryset.model._default_manager.filter(pk__in=values)]
    elif isinstance(kind, forms.ChoiceField):
        choices: Any = kind.choices
        values = [str(label) for value, label in choices if str(value) in values]
    return Truncator(" ".join(values)).chars(LONGEST_QUOTE)


def _inputs(widget: Any, name: str, value: Any) -> Iterable[tuple[str, list[str]]]:
    # The admin wraps a relation's widget in one that adds links.
    widget = getattr(widget, "widget", widget)
    if hasattr(widget, "widgets_names"):
        parts = value if isinstance(value, list | tuple) else widget.decompress(value)
        for each, suffix, part in zip(widget.widgets, widget.widgets_names, parts, strict=True):
            yield from _inputs(each, name + suffix, part)
    elif isinstance(widget, forms.CheckboxInput):
        yield name, ["on"] if widget.check_test(value) else []
    else:
        text = widget.format_value(value)
        yield name, text if isinstance(text, list) else [text or ""]
