"""What the stand-in's products (directory, tasks and so on) have in common."""

from collections.abc import Sequence
from typing import Any

from sandbox.feishu.refusal import Refusal
from sandbox.feishu.web import Reply, Request


class Service:
    paths: tuple[str, ...]

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.calls_to_throttle = 0
        # Paths ending so are acted on, once each, and then the connection is dropped.
        self.replies_to_lose: list[str] = []
        # Feishu may return fewer rows than were asked for.
        self.longest_page: int | None = None

    def answer(self, request: Request, body: dict[str, Any]) -> dict[str, Any] | Reply:
        """The `data` of a success, or a whole reply. Raises Refusal."""
        raise NotImplementedError

    def page(
        self, rows: Sequence[Any], request: Request, default: int, most: int, key: str = "items"
    ) -> dict[str, Any]:
        size = int(request.query.get("page_size", default))
        if not 0 < size <= most:
            raise Refusal(99992402, f"field validation failed: page_size must be 1 to {most}")
        start = int(request.query.get("page_token", 0))
        end = start + min(size, self.longest_page or size)
        more = {"page_token": str(end)} if end < len(rows) else {}
        return {key: list(rows[start:end]), "has_more": bool(more), **more}
