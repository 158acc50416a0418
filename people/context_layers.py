"""The seven layers of PersonContext, as values. Other people appear in them by person_id."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Identity:
    person_id: str
    display_name: str
    aliases: tuple[str, ...]
    external_ids: dict[str, str]
    status: str


@dataclass(frozen=True)
class Org:
    department: str
    title: str
    manager_person_id: str | None
    direct_reports: tuple[str, ...]
    company_role: str
    is_key_person: bool
    org_level: str
    team: str


@dataclass(frozen=True)
class Profile:
    work_style: str
    communication_style: str
    preferences: str
    strengths: str
    risks: str
    trust_level: str


@dataclass(frozen=True)
class WorkScope:
    responsibilities: str
    owned_projects: str
    decision_scope: str
    collaborators: tuple[str, ...]


@dataclass(frozen=True)
class WorkState:
    employment_state: str
    current_focus: str
    active_items: tuple[str, ...]
    blockers: tuple[str, ...]
    recent_risk_flags: tuple[str, ...]
    recent_progress_summary: str
    last_progress_at: datetime | None


@dataclass(frozen=True)
class ManagerNotes:
    summary: str
    long_term_observations: str
    collaboration_guidance: str
    updated_by: str
    do_not_overwrite: bool


@dataclass(frozen=True)
class InteractionPolicy:
    preferred_channel: str
    allow_proactive_ping: bool
    max_proactive_contacts_per_day: int | None
    reply_timeout_hours: float | None
    escalation_path: tuple[str, ...]
    tone_hint: str
    language: str


@dataclass(frozen=True)
class Binding:
    channel: str
    channel_id: str


@dataclass(frozen=True)
class PersonContext:
    person_id: str
    identity: Identity
    org: Org
    profile: Profile
    work_scope: WorkScope
    work_state: WorkState
    manager_notes: ManagerNotes
    interaction_policy: InteractionPolicy
    channel_bindings: tuple[Binding, ...]
