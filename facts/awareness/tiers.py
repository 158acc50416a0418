"""Sending each remark to its tier, and counting what each tier handles."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from connectors import llm
from facts.awareness import commitments
from facts.awareness.rules import Meaning, Tier, Utterance, plainly_done, sift
from facts.models.awareness import Remark, TierCount
from people.models import Policy
from people.worktime import working_time

GATHERING = timedelta(minutes=10)
COUNTS = ("dropped", "rules", "model", "unread")


def counts_since(day: date) -> dict[str, int]:
    """Remarks from that day on: dropped, understood by the rules, read by the model, and doubtful but unread."""
    totals = TierCount.objects.filter(day__gte=day).aggregate(*(Sum(name) for name in COUNTS))
    return {name: totals[f"{name}__sum"] or 0 for name in COUNTS}


@contextmanager
def counting() -> Iterator[TierCount]:
    """A transaction that holds today's count. Its lock is also what keeps two workers from recording one promise."""
    with transaction.atomic():
        count, _ = TierCount.objects.select_for_update().get_or_create(day=timezone.localdate())
        yield count
        count.save()


def understand(remark: Remark, count: TierCount) -> None:
    tier, meaning = _sift(remark)
    if tier is Tier.DROPPED:
        count.dropped += 1
    elif tier is Tier.RULES:
        commitments.record(remark, meaning, tier)
        count.rules += 1
    elif llm.is_configured():
        _queue(remark)
    else:
        count.unread += 1


def reconsider(remark: Remark) -> None:
    """For a remark heard before: it may be the evidence for an earlier promise that has only now come to light."""
    if not plainly_done(remark.text):
        return
    tier, meaning = _sift(remark)
    if tier is Tier.RULES:
        commitments.record(remark, Meaning(kept=meaning.kept), tier)
    elif tier is Tier.MODEL and _follows_a_waiting_promise(remark):
        _queue(remark)


def utterance(remark: Remark, policy: Policy) -> Utterance:
    hours, promised = working_time(remark.speaker, policy), commitments.open_titles(remark.speaker)
    return Utterance(remark.text, remark.said_at, hours, promised, remark.is_action_item)


def is_sensitive(text: str, policy: Policy) -> bool:
    return any(_folded(phrase) in _folded(text) for phrase in policy.sensitive_phrases)


def _sift(remark: Remark) -> tuple[Tier, Meaning]:
    policy = Policy.current()
    if is_sensitive(remark.text, policy):
        return Tier.DROPPED, Meaning()
    tier, meaning = sift(utterance(remark, policy))
    return Tier.MODEL if tier is Tier.DROPPED and _follows_a_waiting_promise(remark) else tier, meaning


def _follows_a_waiting_promise(remark: Remark) -> bool:
    earlier = Remark.objects.filter(speaker=remark.speaker, said_at__lte=remark.said_at)
    return any(earlier.filter(text__contains=what).exists() for what in plainly_done(remark.text))


def _queue(remark: Remark) -> None:
    if not Remark.objects.filter(key=remark.key).exists():
        remark.due_at = timezone.now() + GATHERING
        remark.save()


def _folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
