"""Documents, wiki nodes and the transcripts of Minutes."""

import html
from string import ascii_uppercase
from typing import Any
from urllib.parse import unquote

from sandbox.feishu.drive import MEMBER_TYPES
from sandbox.feishu.refusal import Refusal
from sandbox.feishu.service import Service
from sandbox.feishu.web import Reply, Request

SITE = "https://standin.feishu.cn"
MINUTES_TOKEN_LENGTH = 24


class Documents(Service):
    """Each `add_` method returns the link that a person would copy."""

    paths = ("/open-apis/docx/", "/open-apis/minutes/", "/open-apis/wiki/", "/open-apis/search/", "/open-apis/sheets/")

    def __init__(self) -> None:
        super().__init__()
        self.texts: dict[str, str] = {}
        self.nodes: dict[str, tuple[str, str]] = {}
        # The ids of the people and chats in each wiki space whose members the app may list.
        self.spaces: dict[str, list[str]] = {}
        # None until Feishu has finished transcribing.
        self.transcripts: dict[str, str | None] = {}
        self.minutes: dict[str, dict[str, str]] = {}
        # The rows of each sheet, by its title.
        self.spreadsheets: dict[str, dict[str, list[list[Any]]]] = {}
        # Tokens of what exists but was not shared with the app.
        self.unshared: set[str] = set()

    def add_document(self, token: str, text: str) -> str:
        self.texts[token] = text
        return f"{SITE}/docx/{token}"

    def add_wiki(self, token: str, obj_type: str, obj_token: str) -> str:
        self.nodes[token] = obj_type, obj_token
        return f"{SITE}/wiki/{token}"

    def add_minutes(self, token: str, transcript: str | None, title: str = "", owner: str = "") -> str:
        self.minutes[token] = {"token": token, "title": title, "owner_id": owner}
        self.transcripts[token] = transcript
        return f"{SITE}/minutes/{token}"

    def add_spreadsheet(self, token: str, sheets: dict[str, list[list[Any]]]) -> str:
        self.spreadsheets[token] = sheets
        return f"{SITE}/sheets/{token}"

    def answer(self, request: Request, body: dict[str, Any]) -> dict[str, Any] | Reply:
        match request.method, *request.path.split("/")[2:]:
            case "GET", "wiki", "v2", "spaces", "get_node":
                return self._node(request.query.get("token", ""))
            case "GET", "wiki", "v2", "spaces", space_id, "members":
                return self.page(self._members(space_id), request, default=20, most=50, key="members")
            case "POST", "search", "v2", "doc_wiki", "search":
                return self._search(body)
            case "GET", "docx", "v1", "documents", token, "raw_content":
                return self._document(token)
            case "GET", "minutes", "v1", "minutes", token, "transcript":
                return self._transcript(token, request.query)
            case "GET", "minutes", "v1", "minutes", token if token in self.minutes:
                return {"minute": self.minutes[token]}
            case "GET", "sheets", "v3", "spreadsheets", token, "sheets", "query" if token in self.spreadsheets:
                titles = enumerate(self.spreadsheets[token])
                return {
                    "sheets": [{"sheet_id": str(n), "title": title, "resource_type": "sheet"} for n, title in titles]
                }
            case "GET", "sheets", "v2", "spreadsheets", token, "values", cells if token in self.spreadsheets:
                sheet, _, last_row = unquote(cells).partition("!A1:")
                rows = list(self.spreadsheets[token].values())[int(sheet)]
                return {"valueRange": {"values": rows[: int(last_row.lstrip(ascii_uppercase))]}}
        return Reply("404 page not found", 404)

    def _node(self, token: str) -> dict[str, Any]:
        if token not in self.nodes:
            raise Refusal(131005, "not found")
        if token in self.unshared:
            raise Refusal(131006, "permission denied")
        obj_type, obj_token = self.nodes[token]
        return {"node": {"node_token": token, "node_type": "origin", "obj_type": obj_type, "obj_token": obj_token}}

    def _members(self, space_id: str) -> list[dict[str, str]]:
        if space_id not in self.spaces:
            raise Refusal(131006, "permission denied")
        return [{"member_type": MEMBER_TYPES[each[:2]], "member_id": each} for each in self.spaces[space_id]]

    def _search(self, body: dict[str, Any]) -> dict[str, Any]:
        query = body["query"]
        if len(query) > 30 or body["page_size"] > 20:
            raise Refusal(99992402, "field validation failed")
        units = [
            {
                "entity_type": "WIKI",
                "summary_highlighted": html.escape(self.texts[held]).replace(query, f"<h>{query}</h>"),
                "result_meta": {"token": token, "doc_types": kind.upper(), "url": f"{SITE}/wiki/{token}"},
            }
            for token, (kind, held) in self.nodes.items()
            if "wiki_filter" in body and token not in self.unshared and query in self.texts.get(held, "")
        ]
        return {
            "total": len(units),
            "has_more": len(units) > body["page_size"],
            "res_units": units[: body["page_size"]],
        }

    def _document(self, token: str) -> dict[str, Any]:
        if token not in self.texts:
            raise Refusal(1770002, "not found", 404)
        if token in self.unshared:
            raise Refusal(1770032, "forbidden", 403)
        return {"content": self.texts[token]}

    def _transcript(self, token: str, query: dict[str, str]) -> Reply:
        if len(token) != MINUTES_TOKEN_LENGTH or query.get("file_format", "txt") not in ("txt", "srt"):
            raise Refusal(2091001, "param is invalid")
        if token not in self.transcripts:
            raise Refusal(2091002, "resource not found", 404)
        if token in self.unshared:
            raise Refusal(2091005, "permission deny", 403)
        if (transcript := self.transcripts[token]) is None:
            raise Refusal(2091003, "minute not ready, try later")
        return Reply(transcript, headers={"Content-Disposition": f'attachment; filename="{token}.txt"'})
