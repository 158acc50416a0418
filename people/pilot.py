"""Whom a pilot reaches. No departments means the whole company, so a slip can widen it as easily as narrow it."""

from collections.abc import Collection

from people.models import Department, Policy


def reaches(pilot: Collection[Department], department: Department | None) -> bool:
    return not pilot or bool(department and set(pilot) & set(department.lineage()))


def goes_further(now: Policy, mode: str, pilot: Collection[Department]) -> bool:
    """Whether that mode and pilot would write to someone to whom the present ones do not."""
    if mode != Policy.Mode.LIVE:
        return False
    present = list(now.live_departments.all())
    is_within = all(reaches(present, each) for each in pilot) if pilot else not present
    return now.mode != Policy.Mode.LIVE or not is_within


def would_join(department: Department, parent: Department | None) -> bool:
    """Whether moving the department under that one would make it live."""
    policy = Policy.current()
    pilot = list(policy.live_departments.all())
    return policy.mode == Policy.Mode.LIVE and not reaches(pilot, department) and reaches(pilot, parent)
