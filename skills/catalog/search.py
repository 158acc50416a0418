"""Picking the few skills that suit a request, by their routing hints and by the words of their headers."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from skills.catalog.skill import Skill
from skills.catalog.terms import plain, terms


def shortlist(text: str, skills: Iterable[Skill], size: int = 5) -> list[Skill]:
    """Best first, and only those that match at all."""
    text, skills = plain(text), list(skills)
    asked = set(terms(text))
    shared = [asked & _terms(skill) for skill in skills]
    counts = Counter(term for each in shared for term in each)
    scored = [
        (sum(math.log(1 + len(skills) / counts[term]) for term in each) + 20 * is_clear_match(text, skill), skill)
        for skill, each in zip(skills, shared, strict=True)
    ]
    return [skill for score, skill in sorted(scored, key=lambda pair: -pair[0]) if score > 0][:size]


def is_clear_match(text: str, skill: Skill) -> bool:
    text, hints = plain(text), skill.hints
    if any(plain(marker) in text for marker in hints.negative_markers):
        return False
    return any(plain(marker) in text for marker in hints.strong_markers) or any(
        plain(second) in text.partition(plain(first))[2] for first, second in hints.strong_ordered_pairs
    )


@lru_cache(maxsize=8192)
def _terms(skill: Skill) -> frozenset[str]:
    hints = skill.hints
    return frozenset(terms(" ".join([skill.name, skill.description, *hints.strong_markers, *hints.weak_markers])))
