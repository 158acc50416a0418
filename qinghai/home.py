"""The data folder."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def secret_key(home: Path, name: str = "secret_key") -> str:
    """A key of this install's own, made on first use."""
    path = home / name
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=home, encoding="ascii") as new:
            new.write(secrets.token_urlsafe(50))
            new.flush()
            # A link appears whole or not at all, so processes that start together agree on one key.
            with suppress(FileExistsError):
                os.link(new.name, path)
    return path.read_text(encoding="ascii").strip()
