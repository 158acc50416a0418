"""Finding colleagues by name, alias, pinyin or form of address."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product

from people.models import Person

FAMILIAR = re.compile(r"[老小阿大](?P<name>.{1,2})")
ADDRESSED = re.compile(r"(?P<name>.{1,3}?)(?P<rank>总监|总|经理|主管|主任|部长|老板|老师|同学|先生|女士|[工哥姐])")
SENIOR = (Person.OrgLevel.BOSS, Person.OrgLevel.DEPARTMENT_HEAD)
MOST_READINGS = 16
LONGEST_NAME = 40


@dataclass(frozen=True)
class Entry:
    person_id: str
    # The display name first, then aliases, all as `squeeze` leaves them.
    names: tuple[str, ...]
    department: str
    title: str
    is_senior: bool


@dataclass(frozen=True)
class Found:
    person_ids: list[str]
    # They have exactly this name or alias. Anything else is our reading of what was meant.
    is_exact: bool = False


def squeeze(text: str) -> str:
    return re.sub(r"[\s'@·]", "", unicodedata.normalize("NFKC", text).casefold())


def search(query: str) -> Found:
    """Those whom the surest way of reading the query finds."""
    query, everyone = squeeze(query), directory()
    if not query:
        return Found([])
    if exact := [each.person_id for each in everyone if _is_called(query, each)]:
        return Found(exact, is_exact=True)
    readings: tuple[Callable[[str, list[Entry]], list[Entry]], ...] = (_by_address, _by_part, _by_sound, _by_post)
    found = next(filter(None, (reading(query, everyone) for reading in readings)), [])
    return Found([each.person_id for each in found])


def split_name(text: str) -> tuple[str, str]:
    """The longest name or alias that the text starts with, and the rest. Chinese has no space between the two."""
    text = text.removeprefix("@")
    names = {name for each in directory() for name in each.names}
    ends = [end for end in range(2, LONGEST_NAME) if squeeze(text[:end]) in names and text[:end] == text[:end].strip()]
    end = min(max(ends, default=0), len(text))
    return text[:end], text[end:]


def directory() -> list[Entry]:
    active = Person.objects.filter(status=Person.Status.ACTIVE)
    rows = active.values_list("pk", "display_name", "aliases", "department__name", "title", "org_level")
    return [
        Entry(
            pk,
            tuple(filter(None, map(squeeze, [name, *aliases.splitlines()]))),
            squeeze(department or ""),
            squeeze(title),
            level in SENIOR,
        )
        for pk, name, aliases, department, title, level in rows
    ]


def label(person: Person) -> str:
    post = "，".join(filter(None, [str(person.department or ""), person.title]))
    return f"{person}（{post}）" if post else str(person)


def _is_called(query: str, entry: Entry) -> bool:
    return query.removeprefix(f"{entry.department}的").removeprefix(entry.department) in entry.names or (
        query in entry.names
    )


def _by_address(query: str, everyone: list[Entry]) -> list[Entry]:
    """老张 and 张总. The rank narrows the list only if someone has it."""
    if not (match := FAMILIAR.fullmatch(query) or ADDRESSED.fullmatch(query)):
        return []
    family = [each for each in everyone if each.names and each.names[0].startswith(match["name"])]
    if rank := match.groupdict().get("rank"):
        ranked = [each for each in family if rank in each.title or (rank in ("总", "老板") and each.is_senior)]
        return ranked or family
    return family


def _by_part(query: str, everyone: list[Entry]) -> list[Entry]:
    if query.isascii():
        return []
    return [each for each in everyone if any(query in name for name in each.names)]


def _by_sound(query: str, everyone: list[Entry]) -> list[Entry]:
    """Pinyin either way round, initials, a name typed with the wrong characters, or the start of a Latin name."""
    sounds = {"".join(reading) for reading in _readings(query)}
    whole = [each for each in everyone if any(sounds & _spellings(name) for name in each.names)]
    if whole or not query.isascii() or len(query) < 3:
        return whole
    return [
        each
        for each in everyone
        if any(spelling.startswith(query) for name in each.names for spelling in _spellings(name))
    ]


def _by_post(query: str, everyone: list[Entry]) -> list[Entry]:
    query = query.replace("的", "")
    return [each for each in everyone if len(query) > 1 and query in each.department + each.title]


@lru_cache(maxsize=50_000)
def _spellings(name: str) -> frozenset[str]:
    forms = set()
    for family, *given in _readings(name):
        forms |= {family + "".join(given), "".join(given) + family}
        if given:
            forms.add("".join(syllable[0] for syllable in (family, *given)))
    return frozenset(forms)


def _readings(name: str) -> list[tuple[str, ...]]:
    """As a surname, 曾 and 单 are not read as they usually are, so every reading counts."""
    from pypinyin import Style, pinyin

    syllables = pinyin([*name] if not name.isascii() else name, style=Style.NORMAL, heteronym=True)
    return list(islice(product(*syllables), MOST_READINGS))
