from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from concerns.models import Concern, Decision
from concerns.reasons import Reason
from console import roles
from console.api.base import ScopedEndpoint
from console.api.fields import MomentField
from console.api.lists import By, Filters, Listing, one_of


class ConcernFilters(Filters):
    state = By(serializers.ChoiceField(Concern.State.choices))
    open = By(serializers.BooleanField(help_text="Whether it is in any state but `closed`."), method="by_openness")
    topic = By(serializers.ChoiceField(Reason.values))
    reason = By(serializers.ChoiceField(Reason.values))
    item = By(serializers.CharField())
    owner = By(serializers.CharField())
    holder = By(serializers.CharField(help_text="Whom it is with now."))
    department = By(serializers.CharField(help_text="The name of the owner's."), "owner__department__name")
    since = By(MomentField(help_text="Opened at or after this date or time."), "opened_at", "gte")
    before = By(MomentField(help_text="Opened before this date or time."), "opened_at", "lt")

    def by_openness(self, rows: QuerySet[Concern], name: str, is_open: bool) -> QuerySet[Concern]:
        return (rows.exclude if is_open else rows.filter)(state=Concern.State.CLOSED)


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    reason = serializers.ChoiceField(Reason.values)
    explanation = serializers.CharField(source="get_reason_display", help_text="The reason, as a sentence.")

    class Meta:
        model = Decision
        fields = ["at", "action", "reason", "explanation", "person", "intent", "until"]


class ConcernSerializer(serializers.ModelSerializer[Concern]):
    title = serializers.CharField(source="item.title")
    topic = serializers.ChoiceField(Reason.values, help_text="Why it was opened.")
    reason = serializers.ChoiceField(Reason.values, help_text="Why it is in its state.")
    decisions = DecisionSerializer(many=True, help_text="Each step, wait and refusal to act, oldest first.")

    class Meta:
        model = Concern
        fields = [
            *("id", "item", "title", "owner", "holder", "topic", "state", "reason", "sensitive_topic"),
            *("opened_at", "closed_at", "decisions"),
        ]


class Concerns(Listing[Concern]):
    """The concerns you may see, newest first."""

    queryset = Concern.objects.none()
    serializer_class = ConcernSerializer
    filterset_class = ConcernFilters

    def get_queryset(self) -> QuerySet[Concern]:
        return _concerns(self.request)


class OneConcern(ScopedEndpoint):
    @extend_schema(responses=ConcernSerializer)
    def get(self, request: Request, concern_id: int) -> Response:
        """One concern."""
        return Response(ConcernSerializer(one_of(_concerns(request), concern_id)).data)


def _concerns(request: Request) -> QuerySet[Concern]:
    return roles.visible_concerns(request).select_related("item").prefetch_related("decisions")
