"""The figures behind HR's charts. They are totals: none of them names a person."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median
from zoneinfo import ZoneInfo

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from concerns.models import Concern, Decision, Intent
from concerns.reasons import Reason
from outreach.models import Answer, Message, Section

RESOLVED = (Reason.ITEM_DONE, Reason.SAID_DONE)
MOST_CARDS = 6


@dataclass(frozen=True)
class Share:
    label: str
    part: int
    whole: int

    @property
    def percent(self) -> int:
        return round(100 * self.part / self.whole) if self.whole else 0


def shares(counts: Iterable[tuple[str, int]]) -> list[Share]:
    """Empty where there is nothing to count."""
    counts = list(counts)
    whole = sum(part for _label, part in counts)
    return [Share(label, part, whole) for label, part in counts] if whole else []


def rates(sent: QuerySet[Intent]) -> list[Share]:
    asked = sent.filter(kind__in=Intent.LADDER)
    # By matter, so that an answer to the reminder does not leave the first question counted as ignored.
    answered = Answer.objects.filter(
        is_retracted=False, concern=OuterRef("concern"), question__recipient=OuterRef("recipient")
    )
    matters = asked.aggregate(
        asked=Count("concern", distinct=True),
        answered=Count("concern", distinct=True, filter=Q(Exists(answered))),
        escalated=Count("concern", distinct=True, filter=Q(kind=Intent.Kind.ESCALATE)),
    )
    votes = _cards(sent).aggregate(rated=Count("was_useful"), useful=Count("pk", filter=Q(was_useful=True)))
    return [
        Share(_("Matters that got an answer"), matters["answered"], matters["asked"]),
        Share(_("Matters that were escalated"), matters["escalated"], matters["asked"]),
        Share(_("Rated cards found useful"), votes["useful"], votes["rated"]),
    ]


def time_to_resolve(concerns: QuerySet[Concern]) -> tuple[list[Share], float | None]:
    """Clock hours from noticing a matter until it was done: their distribution, and their median."""
    spans = concerns.filter(reason__in=RESOLVED).values_list("opened_at", "closed_at")
    hours = [(closed - opened).total_seconds() / 3600 for opened, closed in spans if closed]
    counts = Counter(bisect_right((4, 24, 72, 168), each) for each in hours)
    labels = [_("Under 4 hours"), _("4 to 24 hours"), _("1 to 3 days"), _("3 to 7 days"), _("7 days or more")]
    return shares((label, counts[index]) for index, label in enumerate(labels)), median(hours) if hours else None


def cards_a_day(sent: QuerySet[Intent]) -> list[Share]:
    """A day is the reader's own, as it is for the daily limit."""
    cards = _cards(sent).order_by().values_list("recipient", "recipient__timezone", "left_at")
    days = Counter((person, at.astimezone(ZoneInfo(zone)).date()) for person, zone, at in cards if at)
    counts = Counter(min(number, MOST_CARDS) for number in days.values())
    labels = [ngettext("%(n)d card", "%(n)d cards", n) % {"n": n} for n in range(1, MOST_CARDS)]
    labels.append(_("%(n)d cards or more") % {"n": MOST_CARDS})
    return shares((label, counts[n]) for n, label in enumerate(labels, start=1))


def held_back(intents: QuerySet[Intent]) -> list[Share]:
    """A message counts once under each reason for which it waited."""
    holds = Decision.objects.filter(intent__in=intents, action=Decision.Action.HELD)
    counts = holds.values_list("reason").annotate(n=Count("intent", distinct=True)).order_by("-n", "reason")
    return shares((str(Reason(reason).label), n) for reason, n in counts)


def _cards(sent: QuerySet[Intent]) -> QuerySet[Message]:
    carrying = Section.objects.filter(intent__in=sent).values("message")
    return Message.objects.filter(pk__in=carrying, status=Message.Status.SENT).exclude(lane=Message.Lane.REPLY)
