"""What an operator should know, read from the database and the settings alone."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from concerns.models import Concern, Intent
from concerns.reasons import Reason
from connectors.feishu import credentials, listener
from connectors.feishu.app import configured_app
from facts.models import Fact
from people.calendar import is_published
from people.models import ChannelBinding, Person, Policy
from people.models.layers import Channel
from stages.models import Heartbeat


@dataclass(frozen=True)
class Pulse:
    label: str
    last: Heartbeat | None
    longest_gap: timedelta

    @property
    def has_gap(self) -> bool:
        return self.last is None or abs(timezone.now() - self.last.seen_at) > self.longest_gap


@dataclass(frozen=True)
class Stranger:
    open_id: str
    last_at: datetime
    # Empty until Feishu has been asked.
    name: str


def has_feishu() -> bool:
    return bool(settings.FEISHU_APP_ID and settings.FEISHU_APP_SECRET)


def feishu_standing() -> Literal["unset", "untried", "refused", "accepted"]:
    """By the last request for a token, or else by the listener, which logs in with the same id and secret."""
    if not has_feishu():
        return "unset"
    if (are_accepted := credentials.are_accepted(configured_app())) is not None:
        return "accepted" if are_accepted else "refused"
    last = Heartbeat.objects.filter(name="listener").first() if settings.FEISHU_EVENTS == "websocket" else None
    if last is None or not (last.is_up or last.detail.startswith(listener.REFUSED)):
        return "untried"
    return "accepted" if last.is_up else "refused"


def admins() -> QuerySet[User]:
    """An API token's user is an admin too, but cannot log in."""
    return User.objects.filter(is_superuser=True, is_staff=True, is_active=True)


def pulses() -> list[Pulse]:
    last = Heartbeat.objects.in_bulk(field_name="name")
    expected = [
        Pulse(_("Scheduler"), last.get("scheduler"), timedelta(seconds=90)),
        Pulse(_("Scan"), last.get("scan"), timedelta(minutes=35)),
    ]
    if has_feishu() and settings.FEISHU_EVENTS == "websocket":
        expected.insert(0, Pulse(_("Feishu listener"), last.get("listener"), timedelta(seconds=90)))
    if settings.TELEGRAM_BOT_TOKEN:
        expected.append(Pulse(_("Telegram listener"), last.get("telegram"), timedelta(seconds=90)))
    return expected


def strangers() -> list[Stranger]:
    """Those who wrote to the bot from an account that is still bound to nobody, the latest first."""
    unsigned = Fact.objects.filter(fact_type=Fact.Type.MESSAGE, person=None).order_by("occurred_at")
    last_wrote = {content["open_id"]: at for content, at in unsigned.values_list("content", "occurred_at")}
    bound = set(ChannelBinding.objects.filter(channel=Channel.FEISHU).values_list("channel_id", flat=True))
    pending = Person.objects.filter(status=Person.Status.PENDING).values_list("external_ids", "display_name")
    names = {ids.get(Channel.FEISHU): name for ids, name in pending if name != ids.get(Channel.FEISHU)}
    found = [Stranger(each, at, names.get(each, "")) for each, at in last_wrote.items() if each not in bound]
    return sorted(found, key=lambda stranger: stranger.last_at, reverse=True)


def untold_sensitive_topics() -> QuerySet[Concern]:
    """Conversations that were ended for a sensitive topic in the last 30 days, of which nobody could be told."""
    recent = Concern.objects.filter(reason=Reason.SENSITIVE, closed_at__gt=timezone.now() - timedelta(days=30))
    unreachable = Q(intents__kind=Intent.Kind.SENSITIVE, intents__status=Intent.Status.UNREACHABLE)
    return recent.filter(unreachable | Q(decisions__reason=Reason.NO_SENSITIVE_RECIPIENT)).distinct()


def silences_asked_about() -> int:
    return Intent.objects.filter(reason=Reason.SILENCE, sent_at__gt=timezone.now() - timedelta(days=30)).count()


def unpublished_years(policy: Policy) -> list[int]:
    """Next year counts only from December, since its notice comes out in the autumn."""
    today = timezone.localdate()
    years = [today.year, today.year + 1] if today.month == 12 else [today.year]
    return [year for year in years if policy.calendar == Policy.Calendar.CHINA and not is_published(year)]
