"""Commenting on an issue, closing it and moving its date."""

from datetime import date
from itertools import islice

from connectors.gitlab.transport import PAGE_SIZE, Transport
from connectors.signature import SIGNATURE


class IssueWriter:
    def __init__(self, transport: Transport, project_id: int, iid: int) -> None:
        self._api, self._path = transport, f"/projects/{project_id}/issues/{iid}"

    def has_comment(self, line: str) -> bool:
        notes = self._api.rows(f"{self._path}/notes", order_by="created_at", sort="desc")
        return any(note.get("body") == _as_markdown(line) for note in islice(notes, PAGE_SIZE))

    def comment(self, line: str) -> None:
        """GitLab has no idempotency key, so this is never repeated blindly. Internal, as the project may be public."""
        self._api.send("post", f"{self._path}/notes", {"body": _as_markdown(line), "internal": True})

    def change(self, *, close: bool, due: date | None) -> None:
        fields = {"state_event": "close" if close else None, "due_date": due and due.isoformat()}
        self._api.send("put", self._path, {name: value for name, value in fields.items() if value})


def _as_markdown(line: str) -> str:
    """In a code span on one line, nothing is a mention, a reference, a link or a quick action."""
    words = " ".join(line.removeprefix(SIGNATURE).replace("`", "'").split())
    return f"{SIGNATURE} `{words}`"
