"""Reading documents, wiki pages and the transcripts of Minutes."""

from urllib.parse import quote

from connectors.feishu.errors import MaybeTaken
from connectors.feishu.reading import read


def resolve_wiki(token: str) -> tuple[str, str]:
    """The type (docx, bitable and so on) and the token of what a /wiki/ link stands for."""
    match read("/wiki/v2/spaces/get_node", {"token": token}):
        case {"node": {"obj_type": str(obj_type), "obj_token": str(obj_token)}} if obj_token:
            return obj_type, obj_token
    raise MaybeTaken("Feishu's answer did not say what the wiki page holds")


def document_text(token: str) -> str:
    match read(f"/docx/v1/documents/{quote(token, safe='')}/raw_content"):
        case {"content": str(content)}:
            return content
    raise MaybeTaken("Feishu's answer held no document")
