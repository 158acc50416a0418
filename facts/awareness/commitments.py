"""Overheard promises as work items: one item for one promise, however often it is said."""

import re
from datetime import datetime
from hashlib import sha256
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from facts.awareness.rules import Meaning, Promise, Tier, core
from facts.awareness.words import DELIVERABLE
from facts.items import put_item
from facts.matching import holds, name_of, open_item_named
from facts.models import Fact, Source, WorkItem, WorkStatus
from facts.models.awareness import Remark
from facts.statuses import recalled
from people.models import Person

# Both are enough to ask the promiser. Neither is a measured probability.
CONFIDENCE = {Tier.RULES: 0.9, Tier.MODEL: 0.75}
OPEN = WorkItem.State.OPEN


def open_titles(person: Person) -> list[str]:
    """The latest first."""
    return list(_overheard(person).filter(state=OPEN).order_by("-as_of").values_list("title", flat=True))


def record(remark: Remark, meaning: Meaning, tier: Tier) -> None:
    for what in meaning.kept:
        _close(remark, what)
    for promise in meaning.promises:
        _put(remark, promise, CONFIDENCE[tier])


def withdraw(key: str, said_at: datetime, chat: Source) -> None:
    """The remark was recalled. A promise that has been repeated or confirmed since then stands."""
    Remark.objects.filter(key=key).delete()
    made = WorkItem.objects.filter(pk__startswith=_id_prefix(key), as_of=said_at, state=OPEN, is_confirmed=False)
    for item in made.select_for_update(no_key=True):
        put_item(item.pk, {"state": WorkItem.State.CANCELLED}, source=chat.label)
    for status in WorkStatus.objects.filter(fact__key=key, is_withdrawn=False):
        status.is_withdrawn = True
        status.save(update_fields=["is_withdrawn"])
        recalled.send(WorkStatus, status=status)


def _close(remark: Remark, what: str) -> None:
    # What it closed when first heard is still a candidate, or hearing it again would close the next best.
    in_question = Q(state=OPEN, as_of__lte=remark.said_at) | Q(state=WorkItem.State.DONE, as_of=remark.said_at)
    match _named(what, _overheard(remark.speaker).filter(in_question)):
        case [item]:
            put_item(item.pk, {"state": WorkItem.State.DONE, "as_of": remark.said_at}, source=_source(remark))


def _put(remark: Remark, promise: Promise, confidence: float) -> None:
    theirs = _overheard(remark.speaker)
    # Next week's 周报 is a new promise. The same words with the same date, or from before it closed, are not.
    if _named(promise.what, theirs.exclude(state=OPEN).filter(Q(due_at=promise.due_at) | Q(as_of__gte=remark.said_at))):
        return
    fields: dict[str, Any] = {"as_of": remark.said_at}
    terms = {"due_at": promise.due_at, "due_on": None, "confidence": confidence, "is_confirmed": False}
    terms |= {"waiting_since": remark.said_at, **_where(remark)}
    # 方案 may be short for an open 支付方案, but 招聘方案 is not an open 方案.
    alike = _named(promise.what, theirs.filter(state=OPEN))
    match [item for item in alike if core(item.title).endswith(core(promise.what))]:
        case [] if known := _known_work(remark.speaker, promise.what):
            _as_status(known, remark, promise)
            return
        case []:
            item_id = _id_prefix(remark.key) + _digest(promise.what)[:6]
            fields |= terms | {"kind": WorkItem.Kind.COMMITMENT, "title": promise.what, "owner": remark.speaker}
        case [item] if item.as_of and item.as_of <= remark.said_at:
            item_id = item.pk
            fields |= terms if item.due_at != promise.due_at else {}
        case _:
            return
    item, _created = put_item(item_id, fields, source=_source(remark))
    if remark.meeting:
        remark.meeting.promises.add(item)


def _known_work(person: Person, what: str) -> WorkItem | None:
    """N13. 文档 could be any document, and 支付联调报告 is another piece of work than 支付联调."""
    if not (item := open_item_named(person, what)):
        return None
    title, name = name_of(item.title), name_of(what)
    return item if title == name or (holds(title, name) and not re.fullmatch(DELIVERABLE, core(what))) else None


def _as_status(item: WorkItem, remark: Remark, promise: Promise) -> None:
    """Nothing is added by a promise that repeats the newest status, or was made before it."""
    newest = item.statuses.filter(is_withdrawn=False).last()
    if newest and (newest.said_at >= remark.said_at or newest.expected_at == promise.due_at):
        return
    with translation.override(remark.speaker.language):
        progress = _("promised in %(place)s") % {"place": remark.chat or remark.meeting}
    heard = Fact.objects.filter(key=remark.key).first()
    terms = {"progress": progress, "expected_at": promise.due_at, "said_at": remark.said_at}
    item.statuses.create(person=remark.speaker, fact=heard, **terms)


def _overheard(person: Person) -> QuerySet[WorkItem]:
    return WorkItem.objects.filter(kind=WorkItem.Kind.COMMITMENT, owner=person).exclude(said_in="")


def _named(what: str, items: QuerySet[WorkItem]) -> list[WorkItem]:
    """Those with that very name or, failing that, a longer or shorter form of it: 方案 and 支付方案."""
    name = core(what)
    titled = [(core(item.title), item) for item in items.select_for_update(no_key=True)]
    same = [item for title, item in titled if title == name]
    return same or [item for title, item in titled if name and title and (title.endswith(name) or name.endswith(title))]


def _where(remark: Remark) -> dict[str, Any]:
    place = remark.chat or remark.meeting
    return {"said_in": str(place), "origin": remark.chat, "url": remark.meeting.url if remark.meeting else ""}


def _source(remark: Remark) -> str:
    return remark.chat.label if remark.chat else f"meeting:{remark.meeting}"


def _id_prefix(key: str) -> str:
    return f"commitment:{_digest(key)[:16]}-"


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()
