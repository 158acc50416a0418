from typing import Any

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
from console.api.lists import Filters, describe_list, one_of, page_response


class ConcernFilters(Filters):
    state = serializers.ChoiceField(Concern.State.choices)
    open = serializers.BooleanField(help_text="Whether it is in any state but `closed`.")
    topic = serializers.ChoiceField(Reason.values)
    reason = serializers.ChoiceField(Reason.values)
    item = serializers.CharField()
    owner = serializers.CharField()
    holder = serializers.CharField(help_text="Whom it is with now.")
    department = serializers.CharField(source="owner__department__name", help_text="The name of the owner's.")
    since = MomentField(source="opened_at__gte", help_text="Opened at or after this date or time.")
    before = MomentField(source="opened_at__lt", help_text="Opened before this date or time.")

    def narrow(self, rows: QuerySet[Concern], lookups: dict[str, Any]) -> QuerySet[Concern]:
        if "open" in lookups:
            rows = (rows.exclude if lookups.pop("open") else rows.filter)(state=Concern.State.CLOSED)
        return super().narrow(rows, lookups)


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


class Concerns(ScopedEndpoint):
    @describe_list("concerns", ConcernSerializer, ConcernFilters)
    def get(self, request: Request) -> Response:
        """The concerns you may see, newest first."""
        concerns, next_page = ConcernFilters().page(request, _concerns(request))
        return page_response(ConcernSerializer(concerns, many=True).data, next_page)


class OneConcern(ScopedEndpoint):
    @extend_schema(responses=ConcernSerializer)
    def get(self, request: Request, concern_id: int) -> Response:
        """One concern."""
        return Response(ConcernSerializer(one_of(_concerns(request), concern_id)).data)


def _concerns(request: Request) -> QuerySet[Concern]:
    return roles.visible_concerns(request).select_related("item").prefetch_related("decisions")
