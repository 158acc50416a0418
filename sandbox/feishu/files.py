"""Files and pictures: those that the bot uploads, and those that people send it."""

from dataclasses import dataclass
from email import policy
from email.parser import BytesParser
from typing import Any
from uuid import uuid4

from sandbox.feishu.refusal import Refusal
from sandbox.feishu.web import Reply, Request

LARGEST = {"file": 30 * 2**20, "image": 10 * 2**20}
MOST_PIXELS = 12_000


@dataclass(frozen=True)
class File:
    name: str
    data: bytes


class Files:
    def __init__(self) -> None:
        self.by_key: dict[str, File] = {}

    def keep(self, kind: str, name: str, data: bytes) -> str:
        key = f"{'img' if kind == 'image' else 'file'}_v3_{uuid4().hex}"
        self.by_key[key] = File(name, data)
        return key

    def upload(self, kind: str, request: Request) -> dict[str, Any]:
        form = _form(request)
        needed = ("file_type", "file_name", "file") if kind == "file" else ("image_type", "image")
        if not all(name in form for name in needed):
            raise Refusal(234001, f"Invalid request param: the form needs {', '.join(needed)}.")
        if not form[kind]:
            raise Refusal(234010, "File's size can't be 0.")
        if len(form[kind]) > LARGEST[kind]:
            raise Refusal(234006, "The file size exceed the max value.")
        if kind == "image" and form[kind].startswith(b"\x89PNG") and _longest_side(form[kind]) > MOST_PIXELS:
            raise Refusal(234039, "Image resolution exceeds limit.")
        return {f"{kind}_key": self.keep(kind, form.get("file_name", b"image").decode(), form[kind])}

    def download(self, key: str) -> Reply:
        if key not in self.by_key:
            raise Refusal(234003, "File not in message.")
        return Reply(self.by_key[key].data, headers={"Content-Disposition": "attachment"})


def _longest_side(png: bytes) -> int:
    return max(int.from_bytes(png[16:20]), int.from_bytes(png[20:24]))


def _form(request: Request) -> dict[Any, Any]:
    head = f"Content-Type: {request.content_type}\r\n\r\n".encode()
    parts = BytesParser(policy=policy.HTTP).parsebytes(head + request.body).iter_parts()
    return {part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True) for part in parts}
