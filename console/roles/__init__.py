"""Who may see what. Every page, export and API route asks here."""

from console.roles.records import (
    is_sensitive,
    may_read_words,
    readable_words,
    reads_history,
    visible_concerns,
    visible_facts,
    visible_messages,
)
from console.roles.who import (
    View,
    editable_people,
    is_admin,
    is_employee,
    is_hr,
    manages,
    may_read_notes,
    only,
    person_of,
    visible_people,
)

__all__ = [
    "View",
    "editable_people",
    "is_admin",
    "is_employee",
    "is_hr",
    "is_sensitive",
    "manages",
    "may_read_notes",
    "may_read_words",
    "only",
    "person_of",
    "readable_words",
    "reads_history",
    "visible_concerns",
    "visible_facts",
    "visible_messages",
    "visible_people",
]
