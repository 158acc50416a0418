from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from console import roles
from console.api.base import ScopedEndpoint
from console.api.fields import MomentField
from console.api.lists import Filters, describe_list, one_of, page_response
from facts.models import Fact


class FactFilters(Filters):
    type = serializers.ChoiceField(Fact.Type.choices, source="fact_type")
    person = serializers.CharField()
    item = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    since = MomentField(source="occurred_at__gte", help_text="Happened at or after this date or time.")
    before = MomentField(source="occurred_at__lt", help_text="Happened before this date or time.")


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


class Facts(ScopedEndpoint):
    @describe_list("facts", FactSerializer, FactFilters)
    def get(self, request: Request) -> Response:
        """The facts you may see, the last recorded first."""
        facts, next_page = FactFilters().page(request, roles.visible_facts(request))
        return page_response(FactSerializer(facts, many=True).data, next_page)


class OneFact(ScopedEndpoint):
    @extend_schema(responses=FactSerializer)
    def get(self, request: Request, fact_id: int) -> Response:
        """One fact."""
        return Response(FactSerializer(one_of(roles.visible_facts(request), fact_id)).data)
