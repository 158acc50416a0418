"""Whom a document or a Bitable is shared with.

Feishu's own check, members/auth, answers only for the caller, which is the app. So a person's right has to be put
together from the owner, the link's setting and the list of collaborators.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from connectors.errors import MaybeTaken
from connectors.feishu.reading import read, read_all

ROOT_DEPARTMENT = "0"


class Right(IntEnum):
    NONE = 0
    VIEW = 1
    EDIT = 2
    MANAGE = 3


GRANTED = {"view": Right.VIEW, "edit": Right.EDIT, "full_access": Right.MANAGE}
# A link for anyone on the internet may ask for a password, which the API does not tell of. It counts for nothing.
BY_LINK = {"tenant_readable": Right.VIEW, "tenant_editable": Right.EDIT}
TO_COPY = {"anyone_can_view": Right.VIEW, "anyone_can_edit": Right.EDIT}


@dataclass(frozen=True)
class File:
    kind: str
    token: str
    title: str
    owner: str


@dataclass(frozen=True)
class Sharing:
    by_link: Right
    needed_to_copy: Right


@dataclass(frozen=True)
class Grant:
    # openid, openchat, opendepartmentid, groupid or wikispaceid.
    member_type: str
    member_id: str
    right: Right


def find_file(kind: str, token: str) -> File | None:
    """None if it does not exist, or the app may not see it."""
    body = {"request_docs": [{"doc_token": token, "doc_type": kind}]}
    match _ask("/drive/v1/metas/batch_query", body=body):
        case {"metas": [dict(meta)]}:
            return File(kind, token, str(meta.get("title") or ""), str(meta.get("owner_id") or ""))
    return None


def find_minutes(token: str) -> File:
    """Minutes are not among the files of the drive."""
    minute = _ask(f"/minutes/v1/minutes/{token}").get("minute") or {}
    return File("minutes", token, str(minute.get("title") or ""), str(minute.get("owner_id") or ""))


def sharing_of(file: File) -> Sharing:
    match _ask(f"/drive/v2/permissions/{file.token}/public", {"type": file.kind}):
        case {"permission_public": dict(setting)}:
            to_copy = TO_COPY.get(str(setting.get("copy_entity", "anyone_can_view")), Right.MANAGE)
            return Sharing(BY_LINK.get(str(setting.get("link_share_entity")), Right.NONE), to_copy)
    raise MaybeTaken("Feishu's answer did not say how the file is shared")


def grants_on(file: File) -> list[Grant]:
    rows = _ask(f"/drive/v1/permissions/{file.token}/members", {"type": file.kind}).get("items") or []
    return [
        Grant(str(row.get("member_type")), str(row.get("member_id")), GRANTED.get(str(row.get("perm")), Right.NONE))
        for row in rows
        # A space's editors and its viewers can have different rights, and its list of members may not tell them apart.
        if isinstance(row, dict) and row.get("type") not in ("wiki_space_editor", "wiki_space_viewer")
    ]


def is_in_chat(open_id: str, chat_id: str) -> bool:
    """Feishu answers only for a chat that the bot is in."""
    members = read_all(f"/im/v1/chats/{chat_id}/members", 100, is_polling=False)
    return any(isinstance(member, dict) and member.get("member_id") == open_id for member in members)


def departments_of(open_id: str) -> set[str]:
    """Theirs and all above them, as Feishu has it now. Qinghai's own chart can be edited, and so proves nothing."""
    waiting = list((_ask(f"/contact/v3/users/{open_id}").get("user") or {}).get("department_ids") or [])
    found: set[str] = set()
    while waiting:
        department_id = waiting.pop()
        if department_id and department_id not in found:
            found.add(department_id)
            if department_id != ROOT_DEPARTMENT:
                department = _ask(f"/contact/v3/departments/{department_id}").get("department") or {}
                waiting.append(department.get("parent_department_id"))
    return found


def _ask(path: str, query: dict[str, str] | None = None, body: dict[str, Any] | None = None) -> dict[str, Any]:
    return read(path, query, body, is_polling=False)
