"""Showing a stored fault in its reader's language.

A fault is stored as a sentence, by a worker that cannot know who will read it: in English by a connector, and in the
company's language by a source. Both come from the catalogues, so the sentence can be found there and said again.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext

PACKAGES = ("connectors", "facts")
PLACEHOLDER = re.compile(r"%\((\w+)\)[sdg]")
# A shorter one could be someone's own name for a column.
FEWEST_LETTERS, FEWEST_CHARACTERS = 14, 5
LONGEST_FAULT, DEEPEST = 2000, 6
# Earlier releases stored the HTTP library's own words.
LIBRARY_TEXT = re.compile(r": (HTTPS?ConnectionPool\(|\('Connection aborted).*", re.DOTALL)


@dataclass(frozen=True)
class Sentence:
    source: str
    pattern: re.Pattern[str]


def for_the_reader(fault: str) -> str:
    """Whatever is in no catalogue, such as a service's own words, is left as it is."""
    return _said_again(LIBRARY_TEXT.sub("", fault)[:LONGEST_FAULT], DEEPEST)


def _said_again(text: str, depth: int) -> str:
    for sentence in _sentences() if text and depth else ():
        if found := sentence.pattern.match(text):
            parts = {name: _said_again(part, depth - 1) for name, part in found.groupdict().items()}
            rest = text[found.end() :]
            gap = rest[: len(rest) - len(rest.lstrip(" :"))]
            return _filled(gettext(sentence.source), parts) + gap + _said_again(rest[len(gap) :], depth - 1)
    return text


def _filled(template: str, parts: dict[str, str]) -> str:
    return PLACEHOLDER.sub(lambda each: parts.get(each[1], ""), template)


@cache
def _sentences() -> list[Sentence]:
    """The longest first, since one may begin with another."""
    import polib

    files = [file for name in PACKAGES for file in Path(settings.BASE_DIR, name, "locale").glob("*/LC_MESSAGES/*.mo")]
    entries = [each for file in files for each in polib.mofile(str(file)) if each.msgstr and not each.msgctxt]
    sentences = [
        each
        for each in entries
        if _letters(each.msgid) >= FEWEST_LETTERS and _letters(each.msgstr) >= FEWEST_CHARACTERS
    ]
    sentences.sort(key=lambda each: -_letters(each.msgid))
    return [Sentence(each.msgid, _pattern(text)) for each in sentences for text in (each.msgid, each.msgstr)]


def _letters(template: str) -> int:
    return len(PLACEHOLDER.sub("", template))


def _pattern(template: str) -> re.Pattern[str]:
    pieces, named = PLACEHOLDER.split(template), set()
    pattern = re.escape(pieces[0])
    for name, literal in zip(pieces[1::2], pieces[2::2], strict=True):
        pattern += f"(?P={name})" if name in named else f"(?P<{name}>.*{'?' if literal else ''})"
        pattern += re.escape(literal)
        named.add(name)
    return re.compile(pattern, re.DOTALL)
