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
from console.api.lists import By, Filters, Listing, one_of
from outreach.models import Message, Section


class OutreachFilters(Filters):
    recipient = By(serializers.CharField(), "message__recipient")
    about = By(serializers.CharField(), "intent__about")
    department = By(
        serializers.CharField(help_text="The name of the recipient's."), "message__recipient__department__name"
    )
    concern = By(RowIdField(), "intent__concern")
    item = By(serializers.CharField(), "intent__concern__item")
    kind = By(serializers.ChoiceField(Intent.Kind.choices), "intent__kind")
    level = By(serializers.ChoiceField(Intent.Authorization.choices), "intent__authorization_level")
    status = By(serializers.ChoiceField(Message.Status.choices), "message__status")
    since = By(MomentField(help_text="Created at or after this date or time."), "message__created_at", "gte")
    before = By(MomentField(help_text="Created before this date or time."), "message__created_at", "lt")
    sent_since = By(MomentField(help_text="Sent at or after this date or time."), "intent__sent_at", "gte")
    sent_before = By(MomentField(help_text="Sent before this date or time."), "intent__sent_at", "lt")


class OutreachSerializer(serializers.ModelSerializer[Section]):
    """One matter on one card. Those that shared a card have the same `message`."""

    recipient = serializers.CharField(source="message.recipient_id")
    about = serializers.CharField(source="intent.about_id")
    concern = serializers.IntegerField(source="intent.concern_id", allow_null=True)
    item = serializers.CharField(source="intent.subject.pk", allow_null=True)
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


class Outreach(Listing[Section]):
    """What was sent or drafted that you may see, newest first."""

    queryset = Section.objects.none()
    serializer_class = OutreachSerializer
    filterset_class = OutreachFilters

    def get_queryset(self) -> QuerySet[Section]:
        return _sections(self.request)


class OneOutreach(ScopedEndpoint):
    @extend_schema(responses=OutreachSerializer)
    def get(self, request: Request, outreach_id: int) -> Response:
        """One matter on one card."""
        return Response(OutreachSerializer(one_of(_sections(request), outreach_id)).data)


def _sections(request: Request) -> QuerySet[Section]:
    # A reply is not outreach, and says back what the person typed.
    cards = roles.visible_messages(request).exclude(lane=Message.Lane.REPLY)
    return Section.objects.filter(message__in=cards).select_related("message", "intent__concern__item", "intent__item")
