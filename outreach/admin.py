from collections.abc import Callable, Iterable

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from facts.admin.records import sensitive_items
from outreach.delivery import repairs
from outreach.models import Message, Section, TeamHold
from people.admin.base import ModelAdmin, ReadOnly, StackedInline, fault_in

Remedy = Callable[[Message], None]

REMEDIES: dict[Remedy, list[Message.Status]] = {
    repairs.mark_arrived: [Message.Status.UNKNOWN],
    repairs.send_again: [Message.Status.UNKNOWN, Message.Status.FAILED],
    repairs.send_plainly: [Message.Status.COMPOSING],
    repairs.acknowledge: [Message.Status.FAILED],
}


def repair_each(request: HttpRequest, chosen: Iterable[Message], remedy: Remedy) -> None:
    """Apply the remedy to the messages that it suits, and tell the user how it went."""
    chosen, statuses = list(chosen), REMEDIES[remedy]
    suited = [message for message in chosen if message.status in statuses]
    for message in suited:
        remedy(message)
    if count := len(suited):
        messages.success(request, ngettext("Done for %(n)d message.", "Done for %(n)d messages.", count) % {"n": count})
    if count < len(chosen):
        warning = _("That is only for messages whose status is “%(status)s”. Any other was left as it is.")
        messages.warning(request, warning % {"status": " / ".join(str(status.label) for status in statuses)})


class SectionInline(ReadOnly, StackedInline):
    model = Section
    fields = ["title", "details", "wording", "author"]

    def has_view_permission(self, request: HttpRequest, obj: Message | None = None) -> bool:
        return request.user.has_perm("outreach.view_message")


@admin.register(Message)
class MessageAdmin(ReadOnly, ModelAdmin):
    list_display = ["id", "recipient", "lane", "status", "created_at", "left_at", "failures", "was_useful"]
    list_display_links = ["id", "recipient"]
    list_filter = ["status", "lane", "was_useful"]
    list_select_related = ["recipient"]
    search_fields = ["recipient__display_name", "sections__title"]
    ordering = ["-pk"]
    fields = [
        *("recipient", "lane", "status", "text", "was_useful", "created_at", "left_at"),
        *("due_at", "failures", "fault", "acknowledged_at", "in_doubt_since", "channel", "channel_message_id"),
    ]
    readonly_fields = ["fault"]
    fault = fault_in("error", _("last error"))
    inlines = [SectionInline]
    actions = ["mark_arrived", "send_again", "send_plainly", "acknowledge"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Message]:
        rows = Message.objects.filter(is_private=False)
        if request.user.is_superuser:
            return rows
        # A reply says back what the person wrote.
        return rows.exclude(Q(lane=Message.Lane.REPLY) | Q(sections__intent__concern__item__in=sensitive_items()))

    def has_repair_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    @admin.action(description=_("It did arrive"), permissions=["repair"])
    def mark_arrived(self, request: HttpRequest, chosen: QuerySet[Message]) -> None:
        repair_each(request, chosen, repairs.mark_arrived)

    @admin.action(description=_("It did not arrive: send it again"), permissions=["repair"])
    def send_again(self, request: HttpRequest, chosen: QuerySet[Message]) -> None:
        repair_each(request, chosen, repairs.send_again)

    @admin.action(description=_("Send a plain statement instead"), permissions=["repair"])
    def send_plainly(self, request: HttpRequest, chosen: QuerySet[Message]) -> None:
        repair_each(request, chosen, repairs.send_plainly)

    @admin.action(description=_("Acknowledge"), permissions=["repair"])
    def acknowledge(self, request: HttpRequest, chosen: QuerySet[Message]) -> None:
        repair_each(request, chosen, repairs.acknowledge)


@admin.register(TeamHold)
class TeamHoldAdmin(ReadOnly, ModelAdmin):
    list_display = fields = ("manager", "created_at", "until", "lifted_at", "note")
    list_select_related = ["manager"]
