"""Searching and writing the rows of a Bitable, at a person's request."""

from typing import Any
from uuid import UUID

from connectors.errors import MaybeTaken
from connectors.feishu.bitable import ID, Record, as_records
from connectors.feishu.reading import read
from connectors.feishu.writing import write


def has_advanced_permissions(base: str) -> bool:
    """True unless Feishu plainly says that they are off."""
    match read(f"/bitable/v1/apps/{base}", is_polling=False):
        case {"app": {"is_advanced": False}}:
            return False
    return True


def search(base: str, table_id: str, conditions: list[dict[str, Any]], limit: int) -> tuple[list[Record], int]:
    """The first rows that meet every condition, and how many do in all."""
    body = {"filter": {"conjunction": "and", "conditions": conditions}} if conditions else {}
    page = read(f"{_rows(base, table_id)}/search", {"page_size": str(limit)}, body, is_polling=False)
    found = as_records(page.get("items") or [], table_id)
    return found, int(page.get("total") or len(found))


def find(base: str, table_id: str, record_id: str) -> Record | None:
    if not ID.fullmatch(record_id):
        return None
    body = {"record_ids": [record_id], "automatic_fields": True}
    page = read(f"{_rows(base, table_id)}/batch_get", body=body, is_polling=False)
    return next(iter(as_records(page.get("records") or [], table_id)), None)


def add(base: str, table_id: str, key: str, cells: dict[str, Any]) -> str:
    """Returns the new row's id."""
    match write("POST", _rows(base, table_id), {"fields": cells}, _client_token(key)):
        case {"record": {"record_id": str(record_id)}}:
            return record_id
    raise MaybeTaken("Feishu's answer held no row")


def change(base: str, table_id: str, record_id: str, key: str, cells: dict[str, Any]) -> None:
    """None empties a cell."""
    write("PUT", f"{_rows(base, table_id)}/{record_id}", {"fields": cells}, _client_token(key))


def _rows(base: str, table_id: str) -> str:
    return f"/bitable/v1/apps/{base}/tables/{table_id}/records"


def _client_token(key: str) -> dict[str, str]:
    # Feishu checks the version bits too.
    return {"client_token": str(UUID(key, version=4))}
