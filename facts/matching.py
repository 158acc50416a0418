"""Which of a person's open items some words name (N13, S3). A wrong match is worse than none."""

import re
import unicodedata
from itertools import pairwise

from django.db.models import Q, QuerySet

from facts.models import WorkItem
from facts.phrases import has_sensitive_phrase
from people.models import Person, Policy

# A shorter title, such as 上线, turns up inside the names of other things.
SHORTEST_TITLE = 4
MOST_CANDIDATES = 5
PIECE = re.compile(r"[a-z]+|[0-9]+|[^\W_的]")

Name = tuple[str, ...]


def open_item_named(person: Person, words: str) -> WorkItem | None:
    """The one that they plainly name. None if they name none, or fit several."""
    said = name_of(words)
    if len("".join(said)) < 2:
        return None
    titles = {item: name_of(item.title) for item in nameable().filter(owner=person)}
    same = [item for item, title in titles.items() if title == said]
    named = same or [item for item, title in titles.items() if holds(title, said) or is_quoted(title, said)]
    return named[0] if len(named) == 1 else None


def open_items_near(person: Person, words: str) -> list[WorkItem]:
    """What to offer when nothing is plainly named: those with a word in common, the likeliest first."""
    said = _terms(name_of(words))
    shared = {item: len(said & _terms(name_of(item.title))) for item in nameable().filter(owner=person)}
    return sorted((item for item in shared if shared[item]), key=lambda item: -shared[item])[:MOST_CANDIDATES]


def nameable() -> QuerySet[WorkItem]:
    """Open work that colleagues may hear of: nothing confidential, sensitive or only overheard."""
    items = WorkItem.objects.filter(state=WorkItem.State.OPEN, is_confirmed=True, private_title="")
    return items.exclude(Q(concerns__sensitive_topic__gt="") | has_sensitive_phrase(Policy.current()))


def name_of(text: str) -> Name:
    """Characters of Chinese and whole words of English, so that "api" is no part of "rapid", nor 12 of 120."""
    return tuple(PIECE.findall(unicodedata.normalize("NFKC", text).casefold()))


def holds(whole: Name, part: Name) -> bool:
    return bool(part) and any(whole[at : at + len(part)] == part for at in range(len(whole)))


def is_quoted(title: Name, said: Name) -> bool:
    return len("".join(title)) >= SHORTEST_TITLE and holds(said, title)


def _terms(name: Name) -> set[str]:
    pairs = {first + second for first, second in pairwise(name)}
    return pairs | {piece for piece in name if len(piece) > 2}
