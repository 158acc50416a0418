"""Searching a person's own chat with Qinghai. Nothing is copied for this, so what has expired cannot be found."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from django.utils.translation import gettext as _

from facts.models import Fact
from outreach.models import Message
from skills.memory.ranking import scores
from skills.models import Request, Run

DAYS = 14
MOST_ROWS = 300
MOST_PASSAGES = 3000
MOST_FOUND = 6
# Up to 400 characters, ending with a line or a sentence where one is near.
PASSAGE = re.compile(r".{1,400}\Z|.{200,400}[\n。！？.]|.{400}", re.DOTALL)


@dataclass(frozen=True)
class Passage:
    at: datetime
    origin: str
    text: str


def search(request: Request, query: str) -> list[Passage]:
    """The best first, and of equals the latest."""
    wholes = sorted(_chat_before(request), key=lambda each: each.at, reverse=True)
    cut = (Passage(each.at, each.origin, text.strip()) for each in wholes for text in PASSAGE.findall(each.text))
    passages = list(islice(cut, MOST_PASSAGES))
    fit = scores(query, [f"{each.origin} {each.text}" for each in passages])
    best = sorted(range(len(passages)), key=lambda place: -fit[place])[:MOST_FOUND]
    return [passages[place] for place in best if fit[place]]


def _chat_before(request: Request) -> Iterator[Passage]:
    person, since = request.person, request.created_at - timedelta(days=DAYS)
    # An earlier search holds the same words again, and would crowd out what it found.
    searches = Request.objects.filter(person=person, runs__skill="recall").values("fact")
    typed = person.facts.filter(fact_type=Fact.Type.MESSAGE, occurred_at__gte=since).exclude(pk__in=searches)
    for fact in typed.exclude(content__has_key="group").order_by("-pk")[:MOST_ROWS]:
        yield Passage(fact.occurred_at, _("You wrote"), fact.content.get("text") or "")
    sent = person.messages.filter(status=Message.Status.SENT, group="", created_at__gte=since)
    for at, text in (
        sent.exclude(in_reply_to__in=searches).order_by("-pk").values_list("created_at", "text")[:MOST_ROWS]
    ):
        yield Passage(at, _("I wrote"), text)
    runs = person.runs.filter(status=Run.Status.DONE, created_at__gte=since).exclude(skill__in=["recall", "memory"])
    for at, result in runs.values_list("created_at", "result")[:MOST_ROWS]:
        yield Passage(at, _("I looked up"), result)
    read = person.requests.filter(group="", created_at__gte=since, material__0__isnull=False)
    for at, material in read.order_by("-pk").values_list("created_at", "material")[:MOST_ROWS]:
        yield from (Passage(at, piece["name"], piece["text"]) for piece in material)
