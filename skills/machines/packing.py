"""A job as an order for an office machine, and that order as a job again."""

import os
from pathlib import Path

from django.utils.translation import gettext as _

from skills.catalog import loader, registry
from skills.kit import SkillError
from skills.machines import mirror
from skills.machines.wire import BuiltinCode, Order, OwnCode, SentCode
from skills.running.importing import BUILTIN, is_builtin
from skills.running.job import Job
from skills.running.limits import MEGABYTE
from skills.running.process import write_files

SENT_BYTES = 30 * MEGABYTE


def pack(job: Job) -> Order:
    return Order(
        code=_code_in(job.folder),
        function=job.function,
        args=job.args,
        person=job.person,
        seconds=job.seconds,
        supplies=job.supplies,
    )


def unpack(order: Order, scratch: Path) -> Job:
    folder = _folder_with(order.code, scratch)
    return Job(folder, order.function, order.args, order.person, order.seconds, order.supplies)


def _code_in(folder: Path) -> BuiltinCode | OwnCode | SentCode:
    if is_builtin(folder):
        return BuiltinCode(below=list(folder.resolve().relative_to(BUILTIN).parts))
    if mirror.holds(folder):
        return mirror.original_of(folder)
    paths = {
        path.relative_to(folder).as_posix(): path
        for path in folder.rglob("*")
        if path.is_file() and loader.NOT_CONTENT.isdisjoint(path.relative_to(folder).parts)
    }
    if sum(path.stat().st_size for path in paths.values()) > SENT_BYTES:
        text = _("The skill's files are over %d MB, too much to send along. Install it on that machine.")
        raise SkillError(text % (SENT_BYTES // MEGABYTE))
    return SentCode(
        files={name: path.read_bytes() for name, path in paths.items()},
        executables=[name for name, path in paths.items() if os.access(path, os.X_OK)],
    )


def _folder_with(code: BuiltinCode | OwnCode | SentCode, scratch: Path) -> Path:
    if isinstance(code, BuiltinCode):
        folder = BUILTIN.joinpath(*code.below)
        if not folder.is_dir():
            raise SkillError(_("That machine's Qinghai lacks this skill. Update it to the server's version."))
        return folder
    if isinstance(code, OwnCode):
        for skill in registry.index().skills:
            if skill.name == code.name and loader.digest(skill.folder) == code.digest:
                return skill.folder
        raise SkillError(_("The skill has just changed on that machine, so it was not run. Please ask again."))
    folder = scratch / "skill"
    write_files(folder, code.files)
    for name in code.files.keys() & code.executables:
        (folder / name).chmod(0o700)
    return folder
