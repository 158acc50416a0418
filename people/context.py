"""What other layers, and through them the model, may know of a person."""

from typing import Literal

from people.models import ManagerNotes, Person


def build_person_context_slice(person_id: str, scene: Literal["notify"]) -> dict[str, str]:
    """The part of a person's record that a scene needs. No slice holds manager_notes, trust_level or risks."""
    person = Person.objects.select_related("department").get(pk=person_id)
    slices = {
        "notify": {
            "name": person.display_name,
            "org_level": person.org_level,
            "title": person.title,
            "department": str(person.department or ""),
            "language": person.language,
            "communication_style": person.communication_style,
            "tone_hint": person.tone_hint,
        }
    }
    return {name: value for name, value in slices[scene].items() if value}


def private_notes(person: Person) -> list[str]:
    """What managers wrote about a person, for checking that no message repeats it."""
    notes = ManagerNotes.objects.filter(person=person).values_list(
        "summary", "long_term_observations", "collaboration_guidance"
    )
    return [text for text in (person.risks, *(notes.first() or ())) if text]
