"""Who owns each document or base, and whom it is shared with."""

from dataclasses import dataclass, field
from typing import Any

from sandbox.feishu.refusal import Refusal
from sandbox.feishu.service import Service
from sandbox.feishu.web import Reply, Request

MEMBER_TYPES = {"ou": "openid", "oc": "openchat", "od": "opendepartmentid"}


@dataclass
class Shared:
    kind: str
    title: str
    owner: str
    # "view", "edit" or "full_access", by the id of a person, a chat, a department, a user group or a wiki space.
    members: dict[str, str] = field(default_factory=dict)
    link_share_entity: str = "closed"
    copy_entity: str = "anyone_can_view"
    # Whether the app itself may list the collaborators.
    shows_members: bool = True


class Drive(Service):
    paths = ("/open-apis/drive/", "/open-apis/im/v1/chats/")

    def __init__(self) -> None:
        super().__init__()
        # What has been shared with the app.
        self.files: dict[str, Shared] = {}
        # The open_ids in each chat that the bot is in.
        self.chats: dict[str, list[str]] = {}

    def put(self, token: str, kind: str, title: str, owner: str) -> Shared:
        self.files[token] = Shared(kind, title, owner)
        return self.files[token]

    def answer(self, request: Request, body: dict[str, Any]) -> dict[str, Any] | Reply:
        match request.method, *request.path.split("/")[2:]:
            case "POST", "drive", "v1", "metas", "batch_query":
                return self._metas(body["request_docs"])
            case "GET", "drive", "v2", "permissions", token, "public":
                file = self._file(token, request)
                setting = {"link_share_entity": file.link_share_entity, "copy_entity": file.copy_entity}
                return {"permission_public": setting}
            case "GET", "drive", "v1", "permissions", token, "members":
                if not (file := self._file(token, request)).shows_members:
                    raise Refusal(1063002, "Permission denied", 403)
                return {"items": [_member(*each) for each in file.members.items()]}
            case "GET", "im", "v1", "chats", chat_id, "members":
                if chat_id not in self.chats:
                    raise Refusal(232011, "Operator can NOT be out of the chat.")
                members = [{"member_id_type": "open_id", "member_id": each} for each in self.chats[chat_id]]
                return self.page(members, request, default=20, most=100)
        return Reply("404 page not found", 404)

    def _metas(self, asked: list[dict[str, str]]) -> dict[str, Any]:
        metas, failed = [], []
        for each in asked:
            file = self.files.get(each["doc_token"])
            if file and file.kind == each["doc_type"]:
                metas.append(each | {"title": file.title, "owner_id": file.owner})
            else:
                failed.append({"token": each["doc_token"], "code": 970005 if file else 970003})
        return {"metas": metas, "failed_list": failed}

    def _file(self, token: str, request: Request) -> Shared:
        if token not in self.files:
            raise Refusal(1063002, "Permission denied", 403)
        if request.query.get("type") != self.files[token].kind:
            raise Refusal(1063001, "Invalid parameter")
        return self.files[token]


def _member(member_id: str, perm: str) -> dict[str, str]:
    if member_id.isdecimal():
        return {"member_type": "wikispaceid", "member_id": member_id, "perm": perm, "type": "wiki_space_member"}
    return {"member_type": MEMBER_TYPES.get(member_id[:2], "groupid"), "member_id": member_id, "perm": perm}
