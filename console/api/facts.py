from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from console import roles
from console.api.base import ScopedEndpoint
from console.api.fields import MomentField
from console.api.lists import By, Filters, Listing, one_of
from facts.models import Fact


class FactFilters(Filters):
    type = By(serializers.ChoiceField(Fact.Type.choices), "fact_type")
    person = By(serializers.CharField())
    item = By(serializers.CharField())
    source = By(serializers.CharField())
    since = By(MomentField(help_text="Happened at or after this date or time."), "occurred_at", "gte")
    before = By(MomentField(help_text="Happened before this date or time."), "occurred_at", "lt")


class FactSerializer(serializers.ModelSerializer[Fact]):
    type = serializers.ChoiceField(Fact.Type.choices, source="fact_type")
    content = serializers.SerializerMethodField(
        help_text="Of a typed message, only its `text`. Empty for a press and for a source's event."
    )

    class Meta:
        model = Fact
        fields = ["id", "type", "source", "person", "item", "content", "occurred_at", "recorded_at"]

    def get_content(self, fact: Fact) -> dict[str, Any]:
        # Whoever may see a message may read it. The rest is as the channel or source sent it, account ids and all.
        if fact.fact_type == Fact.Type.MESSAGE:
            return {"text": fact.content.get("text")}
        return {} if fact.fact_type in (Fact.Type.PRESS, Fact.Type.EVENT) else dict(fact.content)


class Facts(Listing[Fact]):
    """The facts you may see, the last recorded first."""

    queryset = Fact.objects.none()
    serializer_class = FactSerializer
    filterset_class = FactFilters

    def get_queryset(self) -> QuerySet[Fact]:
        return roles.visible_facts(self.request)


class OneFact(ScopedEndpoint):
    @extend_schema(responses=FactSerializer)
    def get(self, request: Request, fact_id: int) -> Response:
        """One fact."""
        return Response(FactSerializer(one_of(roles.visible_facts(request), fact_id)).data)
