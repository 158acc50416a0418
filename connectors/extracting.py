"""The text of a file that someone sent. Documents are parsed in a child process, which may crash or hang."""

import os
import subprocess
import sys
from pathlib import PurePath

OFFICE = "application/vnd.openxmlformats-officedocument"
DOCUMENTS = {
    ".pdf": "application/pdf",
    ".doc": "application/msword",
    ".docx": f"{OFFICE}.wordprocessingml.document",
    ".xls": "application/vnd.ms-excel",
    ".xlsx": f"{OFFICE}.spreadsheetml.sheet",
    ".xlsm": f"{OFFICE}.spreadsheetml.sheet",
    ".pptx": f"{OFFICE}.presentationml.presentation",
}
SECONDS = 30
MEMORY_BYTES = 2_000_000_000
MOST_CHARACTERS = 1_000_000


class Unreadable(Exception):
    """It is damaged, locked with a password, or too much to take in."""


class NotADocument(Unreadable):
    pass


def text_of(name: str, data: bytes) -> str:
    """Tables come as Markdown. A scan has no text."""
    suffix = PurePath(name).suffix.lower()
    # Many systems export a web page or a CSV under the name of a workbook.
    if suffix in DOCUMENTS and data.lstrip().startswith((b"%PDF", b"PK", b"\xd0\xcf")):
        return _in_a_child(suffix, data)
    from connectors.decoding import as_text

    try:
        text = as_text(data)
        if text.count("\0") <= 1 + len(text) // 100:
            return text.replace("\0", "")
    except UnicodeDecodeError:
        pass
    raise Unreadable if suffix in DOCUMENTS else NotADocument


def _in_a_child(suffix: str, data: bytes) -> str:
    needed = {name: value for name in ("PATH", "SYSTEMROOT", "TEMP", "TMPDIR") if (value := os.environ.get(name))}
    command = [sys.executable, "-P", __file__, suffix]
    try:
        return subprocess.run(
            command, input=data, capture_output=True, env=needed, timeout=SECONDS, check=True
        ).stdout.decode()
    except subprocess.SubprocessError:
        raise Unreadable from None


def _extract(suffix: str) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    import kreuzberg

    data = sys.stdin.buffer.read()
    # Its cache would keep one person's file where nothing expires.
    config = kreuzberg.ExtractionConfig(use_cache=False, output_format="markdown")
    text = kreuzberg.extract_bytes_sync(data, DOCUMENTS[suffix], config).content
    sys.stdout.buffer.write(text[:MOST_CHARACTERS].encode(errors="replace"))


if __name__ == "__main__":
    _extract(sys.argv[1])
