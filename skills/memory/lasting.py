"""The facts that a person asked us to keep."""

import re

from people.models import Person
from skills.memory.ranking import scores
from skills.models import Memory

MOST = 50
LONGEST = 200
ROOM_IN_A_PROMPT = 500


def bearing_on(text: str, person: Person) -> list[str]:
    """As many as fit, oldest first. Those that share words with the text are chosen first, and then the newest."""
    kept = list(person.memories.values_list("text", flat=True))
    fit = scores(text, kept)
    chosen, room = [], ROOM_IN_A_PROMPT
    for place in sorted(range(len(kept)), key=lambda place: (fit[place], place), reverse=True):
        if (needed := len(kept[place]) + len('"", ')) <= room:
            chosen.append(place)
            room -= needed
    return [kept[place] for place in sorted(chosen)]


def meant_by(words: str, person: Person) -> list[Memory]:
    """By number, whole text, or a part of it."""
    kept, words = list(person.memories.all()), words.strip().casefold()
    number = re.fullmatch(r"#?([0-9]+)", words)
    exact = [each for each in kept if each.text.casefold() == words or (number and number[1] == str(each.pk))]
    return exact if exact or number else [each for each in kept if words and words in each.text.casefold()]
