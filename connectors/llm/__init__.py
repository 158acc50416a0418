"""Validated, structured answers from any OpenAI-compatible server. See docs/language.md."""

from connectors.llm.budget import tokens_today
from connectors.llm.client import ask, converse, describe, is_configured
from connectors.llm.errors import BadAnswer, ModelDown, ModelError, Moderated, OverBudget, Rejected
from connectors.llm.providers import back_at, failures

__all__ = [
    "BadAnswer",
    "ModelDown",
    "ModelError",
    "Moderated",
    "OverBudget",
    "Rejected",
    "ask",
    "back_at",
    "converse",
    "describe",
    "failures",
    "is_configured",
    "tokens_today",
]
