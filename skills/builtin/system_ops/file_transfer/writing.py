"""Writing a file so that a reader, or a crash, finds either all of it or what was there before."""

import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path


def write_whole(target: Path, content: bytes, replacing: os.stat_result | None) -> None:
    """Raises FileExistsError unless it was told which file it replaces."""
    draft = target.with_name(f".qinghai-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if replacing:
                _take_over_rights(file.fileno(), replacing)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if replacing:
            draft.replace(target)
        else:
            _take_free_name(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _take_over_rights(descriptor: int, old: os.stat_result) -> None:
    if sys.platform != "win32":
        # Only root may give a file away.
        with suppress(PermissionError):
            os.fchown(descriptor, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
        os.fchmod(descriptor, old.st_mode & 0o777)


def _take_free_name(draft: Path, target: Path) -> None:
    try:
        # Unlike a rename, this fails if the name has been taken meanwhile.
        os.link(draft, target)
    except OSError:
        if os.path.lexists(target):
            raise FileExistsError(target) from None
        # FAT and many network drives have no hard links.
        draft.rename(target)
