"""Bytes as text, for every file that a person or a program saved. A skill's child process imports this too."""

ENCODINGS = ["utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-16-le", "utf-16-be"]


def as_text(data: bytes, errors: str = "strict", in_doubt: str = "gb18030") -> str:
    """Raises UnicodeDecodeError. `in_doubt` is for damaged text, and for GBK with too few words to tell by."""
    # Here, because most runs of a skill read no text and would wait for the import.
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, no_match_encoding=in_doubt, max_bytes=len(data) + 1)
    return data.decode(found["encoding"] or "utf-8", errors)
