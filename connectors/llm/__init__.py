"""Validated, structured answers from any OpenAI-compatible server. See docs/language.md."""

from connectors.llm.budget import tokens_today
from connectors.llm.client import ask, converse, is_configured
from connectors.llm.errors import BadAnswer, ModelDown, ModelError, Moderated, OverBudget

__all__ = [
    "BadAnswer",
    "ModelDown",
    "ModelError",
    "Moderated",
    "OverBudget",
    "ask",
    "converse",
    "is_configured",
    "tokens_today",
]
