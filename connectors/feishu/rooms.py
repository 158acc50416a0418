"""Meeting rooms. One is booked by inviting it to an event, and answers a moment later."""

from dataclasses import dataclass

from connectors.feishu.reading import read_all


@dataclass(frozen=True)
class Room:
    room_id: str
    name: str
    seats: int


def in_use() -> list[Room]:
    return [
        Room(str(row["room_id"]), str(row.get("name") or ""), int(row.get("capacity") or 0))
        for row in read_all("/vc/v1/rooms", 100, key="rooms", is_polling=False)
        if isinstance(row, dict) and row.get("room_id") and (row.get("room_status") or {}).get("status", True)
    ]
