from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from concerns.models import Intent
from concerns.reasons import Reason
from console import roles
from console.api.base import ScopedEndpoint
from console.api.fields import MomentField, RowIdField
from console.api.lists import Filters, describe_list, one_of, page_response
from outreach.models import Message, Section


class OutreachFilters(Filters):
    recipient = serializers.CharField(source="message__recipient")
    about = serializers.CharField(source="intent__about")
    department = serializers.CharField(
        source="message__recipient__department__name", help_text="The name of the recipient's."
    )
    concern = RowIdField(source="intent__concern")
    item = serializers.CharField(source="intent__concern__item")
    kind = serializers.ChoiceField(Intent.Kind.choices, source="intent__kind")
    level = serializers.ChoiceField(Intent.Authorization.choices, source="intent__authorization_level")
    status = serializers.ChoiceField(Message.Status.choices, source="message__status")
    since = MomentField(source="message__created_at__gte", help_text="Created at or after this date or time.")
    before = MomentField(source="message__created_at__lt", help_text="Created before this date or time.")


class OutreachSerializer(serializers.ModelSerializer[Section]):
    """One matter on one card. Those that shared a card have the same `message`."""

    recipient = serializers.CharField(source="message.recipient_id")
    about = serializers.CharField(source="intent.about_id")
    concern = serializers.IntegerField(source="intent.concern_id")
    item = serializers.CharField(source="intent.concern.item_id")
    kind = serializers.ChoiceField(Intent.Kind.choices, source="intent.kind")
    reason = serializers.ChoiceField(Reason.values, source="intent.reason")
    level = serializers.ChoiceField(Intent.Authorization.choices, source="intent.authorization_level")
    round = serializers.IntegerField(source="intent.escalation_round")
    status = serializers.ChoiceField(Message.Status.choices, source="message.status")
    channel = serializers.CharField(source="message.channel", help_text="Empty until it is sent.")
    created_at = serializers.DateTimeField(source="message.created_at")
    left_at = serializers.DateTimeField(
        source="message.left_at", allow_null=True, help_text="When it was sent, or kept as a draft."
    )

    class Meta:
        model = Section
        fields = [
            *("id", "message", "intent", "recipient", "about", "concern", "item", "kind", "reason", "level", "round"),
            *("status", "channel", "wording", "author", "created_at", "left_at"),
        ]


class Outreach(ScopedEndpoint):
    @describe_list("outreach", OutreachSerializer, OutreachFilters)
    def get(self, request: Request) -> Response:
        """What was sent or drafted that you may see, newest first."""
        sections, next_page = OutreachFilters().page(request, _sections(request))
        return page_response(OutreachSerializer(sections, many=True).data, next_page)


class OneOutreach(ScopedEndpoint):
    @extend_schema(responses=OutreachSerializer)
    def get(self, request: Request, outreach_id: int) -> Response:
        """One matter on one card."""
        return Response(OutreachSerializer(one_of(_sections(request), outreach_id)).data)


def _sections(request: Request) -> QuerySet[Section]:
    # A reply is not outreach, and says back what the person typed.
    cards = roles.visible_messages(request).exclude(lane=Message.Lane.REPLY)
    return Section.objects.filter(message__in=cards).select_related("message", "intent__concern")
