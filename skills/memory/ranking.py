from collections import Counter
from collections.abc import Sequence
from math import log

from skills.catalog.terms import terms


def scores(query: str, texts: Sequence[str]) -> list[float]:
    """For each text, the words that it shares with the query, of which the rarer count for more."""
    wanted = {term for term in terms(query) if term[0] != "character"}
    shared = [wanted.intersection(terms(text)) for text in texts]
    spread = Counter(term for each in shared for term in each)
    return [sum(log(1 + len(texts) / spread[term]) for term in each) for each in shared]
