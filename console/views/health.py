from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from concerns.models import Concern
from connectors import llm
from connectors.errors import ServiceError
from connectors.faults import for_the_reader
from console import roles
from console.checklist import checklist
from console.forms import BindingForm, is_valid
from console.quota import quota
from console.spending import spending
from console.views.mode import drafts_to_read, switch
from facts import inbox
from facts.awareness.tiers import counts_since
from facts.log import storable_text
from facts.models import InboxEntry, Source
from facts.models.gitlab import GitLabUser
from operations import checkup, findings
from operations.clock import skew_warning
from operations.storage import low_space_warning
from outreach.admin import Remedy, repair_each
from outreach.managing import team_concerns
from outreach.models import Message
from people.directory import unbound_people
from people.identity import name_stranger
from people.models import ChannelBinding, Policy
from stages.nudges import nudge

Status = Message.Status
MOST_STRANGERS = 20


@roles.only(roles.is_admin)
def health(request: HttpRequest) -> HttpResponse:
    policy = Policy.current()
    outbox = Message.objects.filter(is_private=False).select_related("recipient").prefetch_related("sections")
    strangers = checkup.strangers()
    context = {
        "checklist": checklist(),
        "spending": spending(),
        **switch(policy),
        "pulses": checkup.pulses(),
        "findings": findings.sentences(findings.confirmed()),
        "has_admin_to_tell": checkup.admins().filter(person__isnull=False).exists(),
        "feishu": checkup.feishu_standing(),
        "unbound_people": unbound_people().count(),
        "model": settings.QINGHAI_MODEL,
        "model_failures": llm.failures(),
        "tokens": llm.tokens_today(),
        "token_budget": settings.QINGHAI_MODEL_DAILY_TOKENS,
        "quota": quota(),
        "skew_warning": skew_warning(),
        "low_space_warning": low_space_warning(),
        "sources": Source.objects.filter(is_enabled=True),
        "unbound": GitLabUser.objects.filter(person=None, is_bot=False).count(),
        "tiers": counts_since(timezone.localdate() - timedelta(days=30)),
        "silences": checkup.silences_asked_about(),
        "untold": checkup.untold_sensitive_topics().select_related("owner"),
        "unpublished_years": checkup.unpublished_years(policy),
        "unknown": _latest(outbox.filter(status=Status.UNKNOWN)),
        "composing": _latest(outbox.filter(status=Status.COMPOSING)),
        "sending": _latest(outbox.filter(status=Status.READY)),
        "failed": _latest(outbox.filter(status=Status.FAILED, acknowledged_at=None)),
        "drafts": _latest(outbox & drafts_to_read(request, policy)),
        "given_up": _latest(InboxEntry.objects.filter(due_at=None).select_related("fact")),
        "stalled": _latest(team_concerns(None).filter(state=Concern.State.STALLED).select_related("item", "owner")),
        "strangers": strangers,
        # Drawn here once, since the field reads everyone again each time that it is drawn.
        "person_picker": str(BindingForm(auto_id=False)["person"]) if strangers else "",
    }
    return render(request, "console/health.html", context)


def _latest(rows: QuerySet[Any]) -> Page[Any]:
    return Paginator(rows.order_by("-pk"), 10).page(1)


@require_POST
@roles.only(roles.is_admin)
def repair(request: HttpRequest, message_id: int, remedy: Remedy) -> HttpResponse:
    repair_each(request, [get_object_or_404(Message, pk=message_id)], remedy)
    return redirect("health")


@require_POST
@roles.only(roles.is_admin)
def try_again(request: HttpRequest, fact_id: int) -> HttpResponse:
    entries = InboxEntry.objects.filter(pk=fact_id)
    inbox.try_again(entries.filter(due_at=None))
    messages.success(request, _("Qinghai will try again in a moment.") if entries else _("That has been handled."))
    return redirect("health")


@require_POST
@roles.only(roles.is_admin)
def poll_again(request: HttpRequest, source_id: int) -> HttpResponse:
    if Source.objects.filter(pk=source_id, is_enabled=True).update(due_at=timezone.now()):
        nudge()
        messages.success(request, _("Qinghai will try again in a moment."))
    else:
        messages.warning(request, _("A source that is switched off is not polled."))
    return redirect("health")


@require_POST
@roles.only(roles.is_admin)
def name_strangers(request: HttpRequest) -> HttpResponse:
    try:
        named = [name_stranger(each.open_id) for each in checkup.strangers()[:MOST_STRANGERS] if not each.name]
    except ServiceError as error:
        messages.error(request, for_the_reader(str(error)))
    else:
        if not all(named):
            messages.warning(
                request,
                _("Feishu gives names only within the app's contact range, and with contact:user.base:readonly."),
            )
    return redirect("health")


@require_POST
@roles.only(roles.is_admin)
def bind(request: HttpRequest) -> HttpResponse:
    form = BindingForm(request.POST)
    given = {name: storable_text(request.POST.get(name, "")) for name in ("channel", "channel_id")}
    # After a second press, or another admin's, this says whose it is.
    if (binding := ChannelBinding.objects.filter(**given).first()) and binding.person_id != request.POST.get("person"):
        messages.warning(request, _("That account has been bound to %(name)s meanwhile.") % {"name": binding.person})
    elif binding or is_valid(request, form):
        messages.success(
            request, _("That account is now bound to %(name)s.") % {"name": (binding or form.save()).person}
        )
    return redirect("health")
