"""Who sees what in the skill store."""

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from console.roles.who import is_admin, person_of
from skills import library
from skills.catalog.skill import Skill
from skills.models.store import Listing, Version


def uses_skills(request: HttpRequest) -> bool:
    person = person_of(request)
    return is_admin(request) or bool(person and person.skill_role_in_force)


def may_use_skill(request: HttpRequest, skill: Skill) -> bool:
    person = person_of(request)
    return person is not None and library.may_use(person, skill)


def readable_versions(request: HttpRequest) -> QuerySet[Version]:
    """A skill's files may hold what only its author should see."""
    versions = Version.objects.select_related("listing", "uploader__person")
    return versions if is_admin(request) else versions.filter(uploader=request.user.pk)


def visible_listings(request: HttpRequest) -> QuerySet[Listing]:
    """Until an admin has approved it, an upload is shown to nobody else."""
    shown = Q(live__isnull=False) | Q(pk__in=readable_versions(request).values("listing"))
    return Listing.objects.filter(shown).select_related("live").prefetch_related("departments")
