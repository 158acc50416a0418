def as_text(data: bytes) -> str | None:
    """Reads as `catalog.text.decode` does, without Django, so that the code that runs is the code that was shown."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=100)
    reading = min(readings, key=lambda each: each.encoding != "utf_8", default=None)
    return None if reading is None else str(reading).removeprefix("\ufeff")
