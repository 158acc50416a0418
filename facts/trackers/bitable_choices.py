"""A formula or a lookup can give a choice as its id. Read as a word, "done" would then look open."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from connectors.feishu import bitable
from connectors.feishu.bitable import COMPUTED, Column, Record
from facts.models import TrackerColumns
from facts.sources.health import SourceError
from facts.trackers.bitable_columns import mapped

# Not a word such as "optimistic".
CHOICE_ID = re.compile(r"opt(?![a-z]+$)[A-Za-z0-9]{7,}")


class Choices:
    def __init__(self, base: str, columns: dict[str, Column], mapping: TrackerColumns) -> None:
        self._base, self._status = base, mapping.status
        self._computed = {name: columns[name] for name in mapped(mapping).values() if columns[name].type in COMPUTED}
        self._here = _by_id(columns)

    def named(self, row: Record) -> Record:
        cells = {name: [self._name(each, name) for each in row.values(name)] for name in self._computed}
        return replace(row, cells=row.cells | cells) if cells else row

    def _name(self, value: Any, column: str) -> Any:
        if not isinstance(value, str):
            return value
        if value in self._here or not CHOICE_ID.fullmatch(value):
            return self._here.get(value, value)
        if value not in self._elsewhere and column == self._status:
            message = _("The column “%(name)s” gives a choice whose name the app cannot see. Map another column.")
            raise SourceError(message % {"name": column})
        return self._elsewhere.get(value)

    @cached_property
    def _elsewhere(self) -> dict[str, str]:
        """In the tables that the computed columns draw on."""
        tables = sorted({table for column in self._computed.values() for table in column.tables})
        return {key: name for table in tables for key, name in _by_id(bitable.columns(self._base, table)).items()}


def _by_id(columns: dict[str, Column]) -> dict[str, str]:
    return {key: name for column in columns.values() for key, name in column.names_by_id.items()}
