"""Validated, structured answers from any OpenAI-compatible server. See docs/language.md."""

from connectors.llm.budget import tokens_today
from connectors.llm.client import ask, converse, describe, is_configured
from connectors.llm.errors import BadAnswer, ModelDown, ModelError, Moderated, OverBudget, Rejected
from connectors.llm.providers import failures, worth_waiting_until

__all__ = [
    "BadAnswer",
    "ModelDown",
    "ModelError",
    "Moderated",
    "OverBudget",
    "Rejected",
    "ask",
    "converse",
    "describe",
    "failures",
    "is_configured",
    "tokens_today",
    "worth_waiting_until",
]
