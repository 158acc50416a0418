"""Feishu's timestamps."""

from datetime import UTC, datetime

# 1 January 2100. Further out is a slip, and arithmetic on it may overflow.
LATEST_MILLISECONDS = 4_102_444_800_000


def from_milliseconds(value: object) -> datetime | None:
    """In UTC, from a number or its digits. None for anything else, and for the 0 that stands for "not set"."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        milliseconds = int(value)
    except (ValueError, OverflowError):
        return None
    return datetime.fromtimestamp(milliseconds / 1000, UTC) if 0 < milliseconds < LATEST_MILLISECONDS else None


def to_milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)
