import stat
from pathlib import Path

from skills.builtin.system_ops.reach import Reach, explained, require_ordinary
from skills.builtin.system_ops.text import size_in_words
from skills.kit import Context
from skills.running.words import _


def delete_file(context: Context, path: str) -> str:
    """永久删除这个文件，不进回收站。如果它是链接，只删除链接本身。"""
    reach = Reach(context)
    entry = reach.exactly(Path(path))
    reach.require_changeable(entry)
    with explained(entry):
        status = entry.lstat()
        is_link = stat.S_ISLNK(status.st_mode)
        if not is_link:
            require_ordinary(entry, status)
        entry.unlink()
    text = _("Deleted the link %(path)s, and not what it led to.") if is_link else _("Deleted %(path)s (%(size)s).")
    return text % {"path": entry, "size": size_in_words(status.st_size)}
