def as_text(data: bytes) -> str | None:
    """The catalogue and the child both read with this, so that the code that runs is the code that was shown."""
    from charset_normalizer import from_bytes

    # Tables and JSON are mostly punctuation, which the default threshold takes for a wrong encoding.
    readings = from_bytes(data, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=100)
    # A few words of UTF-8 may look likelier as GB18030, so the best guess is not always right.
    reading = min(readings, key=lambda each: each.encoding != "utf_8", default=None)
    return None if reading is None else str(reading).removeprefix("\ufeff")
