"""PersonContext: what other layers, and through them the model, may know of a person."""

from dataclasses import asdict, fields
from typing import Any, Literal, TypeVar

from people import context_layers as layers
from people.context_layers import PersonContext
from people.models import ManagerNotes, Person, WorkState

Scene = Literal["chat", "concern", "notify", "dashboard"]
Layer = TypeVar("Layer", layers.Profile, layers.ManagerNotes, layers.WorkState, layers.InteractionPolicy)

# Slices end up in prompts, so each names what it holds: a new field reaches the model only by being listed here.
NOTIFY = ("org_level", "title", "department", "language", "communication_style", "tone_hint")
CHAT = (*NOTIFY, "aliases", "preferences", "responsibilities", "owned_projects", "current_focus", "active_items")
CONCERN = (
    *CHAT,
    *("person_id", "status", "manager_person_id", "company_role", "is_key_person", "work_style", "decision_scope"),
    *("employment_state", "blockers", "recent_progress_summary", "last_progress_at", "escalation_path"),
    *("allow_proactive_ping", "max_proactive_contacts_per_day", "reply_timeout_hours"),
)
SLICES = {"notify": NOTIFY, "chat": CHAT, "concern": CONCERN}


def resolve_person_context(person_id: str) -> PersonContext:
    """Raises `Person.DoesNotExist` for an id that nobody has."""
    person = Person.objects.select_related("department", "work_state", "manager_notes").get(pk=person_id)
    state = getattr(person, "work_state", WorkState())
    return PersonContext(
        person_id=person.pk,
        identity=layers.Identity(
            person.pk, person.display_name, _lines(person.aliases), person.external_ids, person.status
        ),
        org=layers.Org(
            department=str(person.department or ""),
            title=person.title,
            manager_person_id=person.report_to_id,
            direct_reports=tuple(person.direct_reports.filter(status="active").values_list("pk", flat=True)),
            company_role=person.company_role,
            is_key_person=person.is_key_person,
            org_level=person.org_level,
            team=person.team,
        ),
        profile=_copy(layers.Profile, person),
        work_scope=layers.WorkScope(
            responsibilities=person.responsibilities,
            owned_projects=person.owned_projects,
            decision_scope=person.decision_scope,
            collaborators=tuple(person.collaborators.values_list("pk", flat=True)),
        ),
        work_state=_copy(layers.WorkState, state),
        manager_notes=_copy(layers.ManagerNotes, getattr(person, "manager_notes", ManagerNotes())),
        interaction_policy=_copy(
            layers.InteractionPolicy,
            person,
            escalation_path=list(person.escalation_path.values_list("contact", flat=True)),
        ),
        channel_bindings=tuple(
            layers.Binding(*pair)
            for pair in person.channel_bindings.order_by("channel").values_list("channel", "channel_id")
        ),
    )


def _lines(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())


def _copy(layer: type[Layer], row: object, **given: Any) -> Layer:
    values: dict[str, Any] = {each.name: getattr(row, each.name) for each in fields(layer) if each.name not in given}
    frozen: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in (values | given).items()
    }
    return layer(**frozen)


def build_person_context_slice(person_id: str, scene: Scene) -> dict[str, Any]:
    """The part of a person's record that a scene needs.

    The dashboard's is the whole record, by layer, and its caller decides who may read it. The others are flat, leave
    out what is empty, and never hold manager_notes, trust_level, risks or an id in a channel.
    """
    context = resolve_person_context(person_id)
    whole = asdict(context)
    if scene == "dashboard":
        return whole
    flat = {name: value for layer in whole.values() if isinstance(layer, dict) for name, value in layer.items()}
    chosen = {name: flat[name] for name in SLICES[scene] if flat[name] not in ("", (), None)}
    return {"name": context.identity.display_name, **chosen}


def private_notes(person: Person) -> list[str]:
    """What managers wrote about a person, for checking that no message repeats it."""
    notes = ManagerNotes.objects.filter(person=person).values_list(
        "summary", "long_term_observations", "collaboration_guidance"
    )
    return [text for text in (person.risks, *(notes.first() or ())) if text]
