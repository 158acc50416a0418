"""A person by layer, as the API shows and accepts them."""

from typing import Any, TypeVar

from django.contrib.auth.models import User
from rest_framework import serializers

from console.api.fields import BindingsField, ClockField, EscalationPathField, PersonField
from console.api.serializers import StrictSerializer
from people.models import Department, ManagerNotes, Person, WorkState

Record = TypeVar("Record", ManagerNotes, WorkState)


class PersonSummarySerializer(serializers.ModelSerializer[Person]):
    department = serializers.CharField(allow_null=True)

    class Meta:
        model = Person
        fields = ["person_id", "display_name", "status", "org_level", "department", "team", "title", "report_to"]


class IdentitySerializer(StrictSerializer[Person]):
    external_ids = serializers.DictField(
        child=serializers.CharField(max_length=200), required=False, help_text="For admins only."
    )
    channel_bindings = BindingsField(required=False, help_text="Their id in each channel. For admins only.")
    user = serializers.SlugRelatedField(
        slug_field="username",
        queryset=User.objects.all(),
        required=False,
        allow_null=True,
        help_text="The username of their console login. For admins only.",
    )

    class Meta:
        model = Person
        fields = ["display_name", "aliases", "status", "external_ids", "channel_bindings", "user"]


class OrgSerializer(StrictSerializer[Person]):
    department = serializers.SlugRelatedField(
        slug_field="name", queryset=Department.objects.all(), required=False, allow_null=True
    )
    report_to = PersonField(required=False, allow_null=True)
    delegate = PersonField(required=False, allow_null=True)
    escalation_path = EscalationPathField(required=False, help_text="Nearest first. Empty means their managers.")

    class Meta:
        model = Person
        fields = [
            *("org_level", "department", "team", "title", "company_role", "is_key_person"),
            *("report_to", "delegate", "escalation_path"),
        ]


class ProfileSerializer(StrictSerializer[Person]):
    """`risks` and `trust_level` are left out for a reader who may not see the manager's notes."""

    class Meta:
        model = Person
        fields = ["work_style", "communication_style", "preferences", "strengths", "risks", "trust_level"]


class WorkScopeSerializer(StrictSerializer[Person]):
    collaborators = serializers.ManyRelatedField(child_relation=PersonField(), required=False)

    class Meta:
        model = Person
        fields = ["responsibilities", "owned_projects", "decision_scope", "collaborators"]


class InteractionPolicySerializer(StrictSerializer[Person]):
    class Meta:
        model = Person
        fields = [
            *("preferred_channel", "allow_proactive_ping", "max_proactive_contacts_per_day"),
            *("reply_timeout_hours", "tone_hint", "language"),
        ]


class WorkingTimeSerializer(StrictSerializer[Person]):
    work_hours_start = ClockField(required=False, allow_null=True)
    work_hours_end = ClockField(required=False, allow_null=True)

    class Meta:
        model = Person
        fields = ["timezone", "work_hours_start", "work_hours_end"]


class RecordSerializer(StrictSerializer[Record]):
    """A layer with a table of its own. Until its row is first written, it shows as empty."""

    def get_attribute(self, instance: Any) -> Any:
        model: Any = self.Meta.model
        return super().get_attribute(instance) or model()


class WorkStateSerializer(RecordSerializer[WorkState]):
    class Meta:
        model = WorkState
        fields = [
            *("employment_state", "current_focus", "active_items", "blockers"),
            *("recent_progress_summary", "last_progress_at"),
        ]


class ManagerNotesSerializer(RecordSerializer[ManagerNotes]):
    class Meta:
        model = ManagerNotes
        fields = ["summary", "long_term_observations", "collaboration_guidance", "do_not_overwrite", "updated_by"]


class PersonSerializer(StrictSerializer[Person]):
    identity = IdentitySerializer(source="*")
    org = OrgSerializer(source="*", required=False)
    profile = ProfileSerializer(source="*", required=False)
    work_scope = WorkScopeSerializer(source="*", required=False)
    work_state = WorkStateSerializer(read_only=True)
    interaction_policy = InteractionPolicySerializer(source="*", required=False)
    working_time = WorkingTimeSerializer(source="*", required=False)
    manager_notes = ManagerNotesSerializer(required=False)

    class Meta:
        model = Person
        fields = [
            *("person_id", "identity", "org", "profile", "work_scope", "work_state"),
            *("interaction_policy", "working_time", "manager_notes"),
        ]
