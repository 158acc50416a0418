"""The queue of doubtful remarks, which the model reads a batch at a time."""

from datetime import timedelta
from itertools import accumulate

from django.db.models import Q, QuerySet
from django.utils import timezone

from connectors import llm
from facts.awareness import commitments
from facts.awareness.reading import read_remarks
from facts.awareness.rules import Meaning, Tier
from facts.awareness.tiers import counting, is_sensitive, utterance
from facts.models.awareness import Remark
from people.models import Policy

# With the prompt and the answer, this fits a context of 4k tokens.
MOST_REMARKS, MOST_CHARACTERS = 15, 1200
RETRY = timedelta(minutes=15)
KEPT_AT_MOST = timedelta(days=1)


def waiting() -> QuerySet[Remark]:
    """Only the oldest. Whoever claims it has the whole queue, so remarks are read once and in order."""
    return Remark.objects.filter(pk__in=Remark.objects.values("pk")[:1])


def read_batch(oldest: Remark) -> None:
    now, policy = timezone.now(), Policy.current()
    unwanted = Q(queued_at__lte=now - KEPT_AT_MOST) | Q(chat__is_enabled=False)
    _give_up(Remark.objects.filter(unwanted) if llm.is_configured() else Remark.objects.all())
    if not (batch := _batch(oldest)):
        return
    rows = Remark.objects.filter(pk__in=[remark.pk for remark in batch])
    try:
        meanings = read_remarks([utterance(remark, policy) for remark in batch])
    except (llm.Moderated, llm.BadAnswer):
        if len(batch) > 1:
            rows.update(goes_alone=True, due_at=now)
        else:
            _give_up(rows)
    except llm.ModelError as error:
        wait = max(RETRY, timedelta(seconds=getattr(error, "retry_after", None) or 0))
        rows.filter(pk=oldest.pk).update(due_at=min(now + wait, oldest.queued_at + KEPT_AT_MOST))
    else:
        _record(batch, meanings)


def _batch(oldest: Remark) -> list[Remark]:
    """In the order they were said. Empty if the oldest is gone, and the claim with it."""
    queue = list(
        Remark.objects.select_related("speaker", "chat", "meeting")[: 1 if oldest.goes_alone else MOST_REMARKS]
    )
    if oldest not in queue:
        return []
    sizes = accumulate(len(remark.text) for remark in queue)
    batch = [remark for remark, size in zip(queue, sizes, strict=True) if size <= MOST_CHARACTERS]
    return sorted(batch, key=lambda remark: remark.said_at)


def _record(batch: list[Remark], meanings: list[Meaning]) -> None:
    policy = Policy.current()
    with counting() as count:
        for remark, meaning in zip(batch, meanings, strict=True):
            # It may have been recalled while the model was reading.
            if Remark.objects.filter(pk=remark.pk).delete()[0]:
                count.model += 1
                if not is_sensitive(remark.text, policy):
                    commitments.record(remark, meaning, Tier.MODEL)


def _give_up(remarks: QuerySet[Remark]) -> None:
    if remarks.exists():
        with counting() as count:
            count.unread += remarks.delete()[0]
