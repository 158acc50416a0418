"""Reading documents, wiki pages, spreadsheets and the transcripts of Minutes."""

import csv
import io
import re
from typing import Any
from urllib.parse import quote

from connectors.errors import MaybeTaken
from connectors.feishu.reading import read
from connectors.feishu.transport import download

LINK = re.compile(r"https?://[^/?#]+/(docx|wiki|minutes|sheets)/([A-Za-z0-9]+)/?(?:[?#].*)?")
PROSE = ("docx", "wiki", "minutes")
MOST_SHEETS = 10
MOST_ROWS = 1000
# AZ is the 52nd.
LAST_COLUMN, MOST_COLUMNS = "AZ", 52


def parse_link(url: str, kinds: tuple[str, ...] = PROSE) -> tuple[str, str] | None:
    """The type, if among `kinds`, and the token. The link's own host is never contacted."""
    match = LINK.fullmatch(url)
    return (match[1], match[2]) if match and match[1] in kinds else None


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


def transcript(token: str, is_polling: bool = True) -> str:
    query = {"need_speaker": "true", "need_timestamp": "true", "file_format": "txt"}
    return download(f"/minutes/v1/minutes/{token}/transcript", query, is_polling).decode("utf-8-sig", errors="replace")


def spreadsheet_text(token: str) -> tuple[str, bool]:
    """Each visible sheet as its title and CSV, and whether that is all there is."""
    listed = read(f"/sheets/v3/spreadsheets/{token}/sheets/query", is_polling=False).get("sheets") or []
    sheets = [each for each in listed if not each.get("hidden") and each.get("resource_type", "sheet") == "sheet"]
    text, is_whole = io.StringIO(), len(sheets) <= MOST_SHEETS
    for sheet in sheets[:MOST_SHEETS]:
        cells = quote(f"{sheet['sheet_id']}!A1:{LAST_COLUMN}{MOST_ROWS}", safe="")
        shown = {"valueRenderOption": "FormattedValue", "dateTimeRenderOption": "FormattedString"}
        found = read(f"/sheets/v2/spreadsheets/{token}/values/{cells}", shown, is_polling=False)
        rows = [_trimmed([_cell(each) for each in row]) for row in (found.get("valueRange") or {}).get("values") or []]
        is_whole &= len(_trimmed(rows)) < MOST_ROWS and all(len(row) < MOST_COLUMNS for row in rows)
        text.write(f"\n## {sheet.get('title', '')}\n")
        csv.writer(text, lineterminator="\n").writerows(filter(None, rows))
    return text.getvalue(), is_whole


def _cell(value: Any) -> str:
    """A link or a mention is an object, and a cell that mixes them is a list."""
    if isinstance(value, list):
        return "".join(map(_cell, value))
    return _cell(value.get("text")) if isinstance(value, dict) else "" if value is None else str(value)


def _trimmed(items: list[Any]) -> list[Any]:
    return items[: max((place for place, each in enumerate(items, 1) if each), default=0)]
