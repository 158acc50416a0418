"""Reading from Feishu. A call is spent from the polling budget, unless it is made because a person asked."""

from collections.abc import Iterator
from typing import Any

from connectors.errors import MaybeTaken
from connectors.feishu.transport import call


def read(
    path: str, query: dict[str, str] | None = None, body: dict[str, Any] | None = None, is_polling: bool = True
) -> dict[str, Any]:
    """A GET, or a POST if there is a body."""
    data = call("GET" if body is None else "POST", path, query=query, body=body, is_polling=is_polling)
    return data if isinstance(data, dict) else {}


def read_all(
    path: str,
    page_size: int,
    query: dict[str, str] | None = None,
    body: dict[str, Any] | None = None,
    key: str = "items",
    is_polling: bool = True,
) -> Iterator[Any]:
    """Pages may be short or empty before the last, so only `has_more` ends the list."""
    query, tokens = {**(query or {}), "page_size": str(page_size)}, set()
    while True:
        page = read(path, query, body, is_polling)
        yield from page.get(key) or []
        if not page.get("has_more"):
            return
        if not (token := page.get("page_token")) or token in tokens:
            raise MaybeTaken("Feishu says there are more pages, but gives no way to the next")
        tokens.add(token)
        query["page_token"] = token
