import os
import stat
from pathlib import Path

from skills.builtin.system_ops.file_transfer.writing import write_whole
from skills.builtin.system_ops.finding import locate
from skills.builtin.system_ops.places import status_of
from skills.builtin.system_ops.reach import Reach, explained, kind_is, require_ordinary
from skills.builtin.system_ops.text import size_in_words
from skills.kit import Context, Result, SkillError
from skills.running.limits import FILE_BYTES
from skills.running.words import _

__all__ = ["get_file", "put_file"]

UPLOAD = "upload"


def get_file(context: Context, path: str) -> Result:
    """把机器上的一个文件发给对方。"""
    reach = Reach(context)
    source = locate(reach, path, context.timezone)
    with reach.open(source) as file:
        size = os.fstat(file.fileno()).st_size
        words = {"path": source, "size": size_in_words(size), "limit": size_in_words(FILE_BYTES)}
        if size > FILE_BYTES:
            text = _("%(path)s is %(size)s, over Feishu's limit of %(limit)s. If it is a log, /tail_log sends its end.")
            raise SkillError(text % words)
        if not size:
            raise SkillError(_("%(path)s is empty.") % words)
        # A copy, so that what is sent is the file that was checked.
        copy = context.folder / source.name
        copy.write_bytes(file.read(size))
    return Result(_("Here is %(path)s (%(size)s).") % words, [copy])


def put_file(context: Context, path: str = "", overwrite: bool = False) -> str:
    """把对方最后发来的文件存到机器上。"""
    reach = Reach(context)
    target = _target(reach, path, context.settings["name"], overwrite)
    reach.require_changeable(target)
    if reach.is_hidden(target):
        text = _("%(path)s is hidden. Programs take their settings from such files, so I do not write them.")
        raise SkillError(text % {"path": target})
    if old := status_of(target):
        require_ordinary(target, old)
    content = (context.folder / UPLOAD).read_bytes()
    words = {"name": context.settings["name"], "path": target, "size": size_in_words(len(content))}
    with explained(target):
        try:
            write_whole(target, content, replacing=old if overwrite else None)
        except FileExistsError:
            text = _('%(path)s already exists. To replace it, say: /put_file "%(path)s" overwrite=true')
            raise SkillError(text % words) from None
    text = _("Replaced %(path)s with %(name)s (%(size)s).") if old else _("Saved %(name)s as %(path)s (%(size)s).")
    return text % words


def _target(reach: Reach, given: str, name: str, is_confirmed: bool) -> Path:
    is_folder = given.endswith(("/", os.sep))
    path = Path(given) if Path(given).is_absolute() or is_confirmed else _in_an_allowed_folder(reach, Path(given))
    if is_folder or kind_is(stat.S_IFDIR, reach.resolve(path)):
        path /= name
    folder = reach.resolve(path.parent)
    if not kind_is(stat.S_IFDIR, folder):
        raise SkillError(_("There is no folder %(path)s, and I make none.") % {"path": path.parent})
    return reach.exactly(path if is_confirmed else folder / path.name)


def _in_an_allowed_folder(reach: Reach, relative: Path) -> Path:
    """The one that has such a folder or, failing that, has the folder for such a file."""

    def is_folder(path: Path) -> bool:
        return bool((target := reach.permits(path)) and kind_is(stat.S_IFDIR, target))

    paths = [folder / relative for folder in reach.folders]
    fitting = [path for path in paths if is_folder(path)] or [path for path in paths if is_folder(path.parent)]
    if len(fitting) != 1:
        raise SkillError(_("Where shall I put it? Please give a full path in one of these folders: %s") % reach)
    return fitting[0]
