"""Picking the few skills that suit a request, by their routing hints and their headers' words and meaning."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from skills.catalog import meaning
from skills.catalog.skill import Skill
from skills.catalog.terms import Sort, Term, plain, terms

# What is wanted is said early; the rest of a long message is material.
MAX_REQUEST = 2000
WEIGHTS: dict[Sort, float] = {"word": 0.8, "character": 0.4, "topic": 1.4}
NAMED, STRONG, WEAK = 100.0, 15.0, 2.0
# What closeness in meaning is multiplied by, and how much lists a skill that nothing else speaks for.
MEANING, CLOSE = 130.0, 0.025
# BM25's k1 and b.
SATURATION, LENGTH = 1.5, 0.75
# A term is worth less each time it has won a place, so that a request for two things gets skills for both.
FADING = 0.8


def shortlist(text: str, skills: Iterable[Skill], size: int = 5) -> list[Skill]:
    """Best first, and only those that match at all."""
    text, skills = plain(text[:MAX_REQUEST]), list(skills)
    left = [
        (skill, bonus + MEANING * close, shared)
        for skill, shared, close in zip(
            skills, _shared_terms(text, skills), meaning.closeness(text, skills), strict=True
        )
        if (bonus := _bonus(text, skill)) is not None and (bonus or shared or close >= CLOSE)
    ]
    chosen: list[Skill] = []
    spent: Counter[Term] = Counter()
    while left and len(chosen) < size:
        scores = [
            bonus + math.fsum(worth * FADING ** spent[term] for term, worth in shared.items())
            for _skill, bonus, shared in left
        ]
        skill, _, shared = left.pop(scores.index(max(scores)))
        chosen.append(skill)
        spent.update(shared.keys())
    return chosen


def is_clear_match(text: str, skill: Skill) -> bool:
    text = plain(text[:MAX_REQUEST])
    return _is_strong(text, skill) and not _hits(text, skill.hints.negative_markers)


def _shared_terms(text: str, skills: list[Skill]) -> list[dict[Term, float]]:
    """For each skill, the terms that it has in common with the text, at their BM25 worth."""
    asked = terms(text)
    headers = [_terms(skill) for skill in skills]
    shared = [{term: header[term] for term in asked if term in header} for header in headers]
    holders = Counter(term for counts in shared for term in counts)
    rarity = {term: WEIGHTS[term[0]] * math.log(1 + len(skills) / count) for term, count in holders.items()}
    total = sum(map(len, headers)) or 1
    dampings = [SATURATION * (1 - LENGTH + LENGTH * len(header) * len(headers) / total) for header in headers]
    return [
        {term: rarity[term] * count * (SATURATION + 1) / (count + damping) for term, count in counts.items()}
        for counts, damping in zip(shared, dampings, strict=True)
    ]


def _bonus(text: str, skill: Skill) -> float | None:
    """What the skill's name and hints add to its score, or None where they rule it out."""
    hints = skill.hints
    # The agent searches by name for a skill that another's body mentions.
    if skill.name == text or ("_" in skill.name and _end(text.replace("-", "_"), skill.name)):
        return NAMED
    is_strong = _is_strong(text, skill)
    if _hits(text, hints.negative_markers):
        # With a strong marker too, the request may well ask for two things.
        return 0 if is_strong else None
    if hints.requires_primary_marker and not is_strong:
        return None
    return STRONG * is_strong + WEAK * _hits(text, hints.weak_markers)


def _is_strong(text: str, skill: Skill) -> bool:
    return bool(_hits(text, skill.hints.strong_markers)) or any(
        (end := _end(text, first)) and _end(text, second, end) for first, second in skill.hints.strong_ordered_pairs
    )


def _hits(text: str, markers: tuple[str, ...]) -> int:
    return sum(1 for marker in markers if _end(text, marker))


def _end(text: str, marker: str, start: int = 0) -> int:
    """Where the marker first ends, or 0. An English one is a whole word: "log" is in "logs" but not in "login"."""
    marker = _plain(marker)
    if not marker or marker not in text:
        return 0
    before = "(?<![a-z])" if re.match("[a-z]", marker) else ""
    after = "(?:e?s)?(?![a-z])" if re.match("[a-z]", marker[-1]) else ""
    found = re.compile(before + re.escape(marker) + after).search(text, start)
    return found.end() if found else 0


@lru_cache(maxsize=65536)
def _plain(marker: str) -> str:
    return plain(marker)


@lru_cache(maxsize=8192)
def _terms(skill: Skill) -> Counter[Term]:
    hints = skill.hints
    pairs = [word for pair in hints.strong_ordered_pairs for word in pair]
    parts = [skill.name, skill.description, hints.task_type, *hints.strong_markers, *pairs, *hints.weak_markers]
    return terms(" ".join(parts))
