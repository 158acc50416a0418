"""Between what a person types, such as 状态=进行中 or 金额>100, and what Bitable takes and gives."""

import math
import re
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from connectors.feishu import bitable
from connectors.feishu.bitable import Column, Record, Type
from connectors.feishu.times import to_milliseconds
from people.directory import resolve_person_by_name
from people.models import Person
from skills.builtin.office_ops import times
from skills.builtin.office_ops.feishu import listed, open_id_of
from skills.kit import SkillError
from skills.models import Run

TICKS = dict.fromkeys(["是", "true", "yes", "1"], True) | dict.fromkeys(["否", "false", "no", "0"], False)
CELL_CHARACTERS = 200
MYSELF = ("我", "me")


@dataclass(frozen=True)
class Cell:
    value: Any
    shown: str
    people: tuple[Person, ...] = ()


def split(entry: str, columns: dict[str, Column], signs: list[str]) -> tuple[str, str, str]:
    """The column, the sign and the rest. A column's own name may hold a sign."""
    for name in sorted(columns, key=len, reverse=True):
        if match := re.fullmatch(rf"\s*{re.escape(name)}\s*({'|'.join(signs)})(.*)", entry, re.DOTALL):
            return name, match[1], match[2].strip()
    message = _("“%(entry)s” is not of the form column=value. The columns are: %(columns)s.")
    raise SkillError(message % {"entry": entry[:100], "columns": listed(columns)})


def cell_of(run: Run, name: str, column: Column, text: str) -> Cell:
    if not text:
        return Cell(None, "")
    match column.type:
        case Type.TEXT | Type.PHONE:
            return Cell(text, _one_line(text))
        case Type.URL:
            return Cell({"text": text, "link": text}, _one_line(text))
        case Type.NUMBER:
            return Cell(_number(name, text), text)
        case Type.SELECT:
            return Cell(_choice(name, column, text), text)
        case Type.MULTI_SELECT:
            return Cell([_choice(name, column, each) for each in _several(text, column)], text)
        case Type.CHECKBOX if text.lower() in TICKS:
            return Cell(TICKS[text.lower()], text)
        case Type.DATE:
            moment = _moment(run, text)
            return Cell(to_milliseconds(moment), moment_text(moment))
        case Type.PEOPLE:
            people = tuple(dict.fromkeys(_person(run, each) for each in _several(text, column)))
            return Cell([{"id": open_id_of(person)} for person in people], listed(people), people)
    raise SkillError(_("I cannot put “%(text)s” in the column %(name)s.") % {"text": text, "name": name})


def shown(record: Record, name: str, column: Column, zone: ZoneInfo) -> str:
    cell = record.cells.get(name)
    # A formula or a lookup tells the type of its result.
    kind = cell.get("type") if column.type in bitable.COMPUTED and isinstance(cell, dict) else column.type
    if kind in bitable.DATES - bitable.COMPUTED:
        moment = record.moment(name)
        return moment_text(moment.astimezone(zone)) if moment else ""
    if record.is_ticked(name):
        return "✓"
    if words := record.words(name) or record.names(name):
        return _one_line(listed(words))
    return listed(Person.objects.filter(channel_bindings__channel_id__in=record.people(name)))


def moment_text(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M}".removesuffix(" 00:00")


def midnight(run: Run, day: date) -> datetime:
    return datetime.combine(day, time(), ZoneInfo(run.person.timezone))


def _one_line(text: str) -> str:
    """So that what a cell holds cannot pass for another cell, or for a line of a card."""
    return Truncator(" ".join(text.split())).chars(CELL_CHARACTERS)


def _moment(run: Run, text: str) -> datetime:
    if times.CLOCK.search(text):
        return times.written_moment(run, text) or times.coming_moment(run, text)
    if (period := times.near_days(run, text)).days > 1:
        raise SkillError(_("“%(text)s” is more than one day.") % {"text": text})
    return midnight(run, period.first)


def _several(text: str, column: Column) -> list[str]:
    parts = [text] if text in column.choices else re.split("[,，、]", text)
    return list(dict.fromkeys(part.strip() for part in parts if part.strip()))


def _number(name: str, text: str) -> float:
    try:
        number = float(re.sub(r",(?=\d{3}\b)", "", text.removesuffix("%"))) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise SkillError(_("The column %(name)s takes a number, not “%(text)s”.") % {"name": name, "text": text})
    return int(number) if number.is_integer() else number


def _choice(name: str, column: Column, text: str) -> str:
    # Feishu would add the new choice to the column, for everyone.
    if text not in column.choices:
        message = _("“%(text)s” is not a choice of %(name)s. The choices are: %(choices)s.")
        raise SkillError(message % {"text": text, "name": name, "choices": listed(column.choices)})
    return text


def _person(run: Run, name: str) -> Person:
    found = [run.person] if name.lower() in MYSELF else resolve_person_by_name(name)
    if len(found) > 1:
        found = [person for person in found if person.pk in (run.args.get("colleagues") or ())]
    if len(found) != 1:
        message = _("“%(name)s” is not the full name of exactly one colleague. Say whom you mean.")
        raise SkillError(message % {"name": name})
    return found[0]
