"""Reading documents, wiki pages and the transcripts of Minutes."""

import re

from connectors.errors import MaybeTaken
from connectors.feishu.reading import read
from connectors.feishu.transport import download

LINK = re.compile(r"https?://[^/?#]+/(docx|wiki|minutes)/([A-Za-z0-9]+)/?(?:[?#].*)?")


def parse_link(url: str) -> tuple[str, str] | None:
    """The type (docx, wiki or minutes) and the token. The link's own host is never contacted."""
    match = LINK.fullmatch(url)
    return (match[1], match[2]) if match else None


def resolve_wiki(token: str, is_polling: bool = True) -> tuple[str, str]:
    """The type (docx, bitable and so on) and the token of what a /wiki/ link stands for."""
    match read("/wiki/v2/spaces/get_node", {"token": token}, is_polling=is_polling):
        case {"node": {"obj_type": str(obj_type), "obj_token": str(obj_token)}} if obj_token:
            return obj_type, obj_token
    raise MaybeTaken("Feishu's answer did not say what the wiki page holds")


def document_text(token: str, is_polling: bool = True) -> str:
    match read(f"/docx/v1/documents/{token}/raw_content", is_polling=is_polling):
        case {"content": str(content)}:
            return content
    raise MaybeTaken("Feishu's answer held no document")


def transcript(token: str) -> str:
    query = {"need_speaker": "true", "need_timestamp": "true", "file_format": "txt"}
    return download(f"/minutes/v1/minutes/{token}/transcript", query).decode("utf-8-sig", errors="replace")
