"""What decisions come to, and the one place that writes it.

The rules never touch the database. They work on a snapshot, and put each change in a plan as a step.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self, TypeVar

from django.apps import apps
from django.db.models import Model

from people.company import grouped

Row = TypeVar("Row", bound=Model)


class Step:
    @classmethod
    def write(cls, steps: Sequence[Self]) -> None:
        """All of a plan's steps of this kind, in as few statements as can be."""
        raise NotImplementedError


@dataclass(frozen=True)
class Add(Step):
    row: Model

    @classmethod
    def write(cls, steps: Sequence[Self]) -> None:
        by_model = grouped((type(step.row), step.row) for step in steps)
        # A model is defined after those that it refers to.
        for model in sorted(by_model, key=list(apps.get_models()).index):
            model._base_manager.bulk_create(by_model[model])


@dataclass(frozen=True)
class Edit(Step):
    row: Model
    changes: dict[str, Any]

    @classmethod
    def write(cls, steps: Sequence[Self]) -> None:
        """Only the fields that changed, so that a claim or a nudge which came meanwhile is not undone."""
        changed: dict[Model, set[str]] = {}
        for step in steps:
            changed.setdefault(step.row, set()).update(step.changes)
        alike = grouped(((type(row), tuple(sorted(names))), row) for row, names in changed.items())
        for (model, names), rows in alike.items():
            same = {name: getattr(rows[0], name) for name in names}
            if differing := [name for name in names if any(getattr(row, name) != same[name] for row in rows)]:
                model._base_manager.bulk_update(rows, differing)
            if same := {name: value for name, value in same.items() if name not in differing}:
                model._base_manager.filter(pk__in=[row.pk for row in rows]).update(**same)


@dataclass(frozen=True)
class Delete(Step):
    row: Model

    @classmethod
    def write(cls, steps: Sequence[Self]) -> None:
        for step in steps:
            step.row.delete()


@dataclass(frozen=True)
class Call(Step):
    """What another layer has to do about it, in the same transaction, once the rows are written."""

    function: Callable[..., object]
    arguments: tuple[Any, ...]

    @classmethod
    def write(cls, steps: Sequence[Self]) -> None:
        for step in steps:
            step.function(*step.arguments)


@dataclass
class Plan:
    """Each change also shows in the snapshot's own copy of its row, so that the next rule goes on from there."""

    now: datetime
    steps: list[Step] = field(default_factory=list)
    # The last reason on record for a concern or an intent, by the identity of its copy. See concerns.decisions.
    on_record: dict[int, tuple[object, ...]] = field(default_factory=dict)

    def add(self, row: Row) -> Row:
        self.steps.append(Add(row))
        return row

    def set(self, row: Model, **values: Any) -> None:
        changes = {name: value for name, value in values.items() if getattr(row, name) != value}
        for name, value in changes.items():
            setattr(row, name, value)
        if changes and row.pk is not None:
            self.steps.append(Edit(row, changes))

    def remove(self, row: Model) -> None:
        if row.pk is None:
            self.steps.remove(Add(row))
        else:
            self.steps.append(Delete(row))

    def call(self, function: Callable[..., object], *arguments: Any) -> None:
        if (step := Call(function, arguments)) not in self.steps:
            self.steps.append(step)


def write(plan: Plan) -> None:
    """In the transaction in which the snapshot was locked and read."""
    by_kind = grouped((type(step), step) for step in plan.steps)
    plan.steps = []
    for kind in sorted(by_kind, key=lambda kind: {Add: 0, Edit: 1, Call: 3}.get(kind, 2)):
        kind.write(by_kind[kind])
