"""What the store's pages say about a skill."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta

from django.db.models import Count
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from skills import library
from skills.catalog.actions import Action
from skills.catalog.loader import Loaded
from skills.catalog.skill import Skill
from skills.commands.reading import usage
from skills.models import Run
from skills.models.store import Listing

USE_DAYS = 30


@dataclass(frozen=True)
class Use:
    runs: int
    people: int


@dataclass(frozen=True)
class Entry:
    name: str
    description: str
    # None for one in the store that cannot run now.
    skill: Skill | None
    listing: Listing | None
    use: Use | None

    @property
    def origin(self) -> str:
        names = {"builtin": _("Built in"), "folder": _("Installed on the server"), "machine": _("On an office machine")}
        names["mcp"] = _("MCP server")
        return names.get(self.skill.origin if self.skill else "", _("From the store"))

    @property
    def terms(self) -> list[str]:
        return terms_of(self.skill) if self.skill else []


def entries(listings: Iterable[Listing]) -> list[Entry]:
    """Every skill that can run, and those of `listings` that cannot. The most used come first."""
    use, listed = _recent_use(), {listing.name: listing for listing in listings}
    found = [
        Entry(each.name, each.description, each, listed.pop(each.name, None), use.get(each.name))
        for each in library.everything().skills
    ]
    for name, listing in listed.items():
        version = listing.live or listing.versions.all()[0]
        found.append(Entry(name, version.description, None, listing, use.get(name)))
    return sorted(found, key=lambda entry: (entry.skill is None, -entry.use.runs if entry.use else 0, entry.name))


def terms_of(skill: Skill) -> list[str]:
    """What its header asks for."""
    roles = {"everyone": _("For every employee"), "user": _("Needs the user role"), "admin": _("Needs the admin role")}
    programs = [*skill.programs, *filter(None, [" / ".join(skill.any_program)])]
    terms = {
        roles[skill.role]: True,
        _("Each call is confirmed"): skill.is_dangerous,
        _("May answer in a group"): skill.is_shareable,
        _("Offered to the model in every request"): skill.is_always_loaded,
        _("Only on %(where)s") % {"where": skill.only_on or " / ".join(sorted(skill.systems))}: (
            skill.only_on or skill.systems
        ),
        _("Needs %(programs)s") % {"programs": ", ".join(programs)}: programs,
    }
    return [term for term, applies in terms.items() if applies]


def calls_of(loaded: Loaded) -> list[tuple[str, Action]]:
    actions = list(loaded.actions.values())
    # A built-in's summaries are docstrings, and so in English.
    if loaded.skill.origin == "builtin" and get_language() != "en":
        actions = [replace(action, summary="") for action in actions]
    return [(usage(loaded.skill, action), action) for action in actions]


def _recent_use() -> dict[str, Use]:
    since = timezone.now() - timedelta(days=USE_DAYS)
    runs = Run.objects.filter(created_at__gte=since, started_at__isnull=False).order_by().values_list("skill")
    counted = runs.annotate(Count("pk"), Count("person", distinct=True))
    return {skill: Use(count, people) for skill, count, people in counted}
