"""Writes that are safe to repeat, because they carry an idempotency key or set a state."""

from typing import Any

from connectors.errors import BadContent, MaybeTaken, ServiceError
from connectors.feishu.transport import call

# Bitable gives its refusals with HTTP 200, which from any other product would leave the outcome open.
BITABLE_REFUSALS = range(1254003, 1254400)


def write(method: str, path: str, body: dict[str, Any], query: dict[str, str] | None = None) -> dict[str, Any]:
    """Tried once more if no answer comes. Of the errors, only MaybeTaken means that it may have been done."""
    try:
        data = call(method, path, query=query, body=body)
    except MaybeTaken as doubt:
        if doubt.code and doubt.code in BITABLE_REFUSALS:
            raise BadContent(str(doubt), doubt.code) from doubt
        try:
            data = call(method, path, query=query, body=body)
        except ServiceError as error:
            # A refusal of the second try says nothing about the first.
            raise doubt from error
    return data if isinstance(data, dict) else {}
