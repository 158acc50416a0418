"""Turning what a child process left behind into an outcome."""

import json
from pathlib import Path

from django.utils.translation import gettext as _

from connectors.decoding import as_text
from skills.kit import SkillError
from skills.running import limits
from skills.running.child import storable
from skills.running.job import Outcome


def collect(answer_file: Path, printed_file: Path) -> Outcome:
    try:
        answer = json.loads(answer_file.read_bytes())
    except (OSError, ValueError):
        return Outcome("unknown", _("The skill's process ended without an answer. It may have done part of its work."))
    files, faults = _read_files([Path(each) for each in answer["files"]])
    text = answer["text"] or _last_printed(printed_file)
    if not (text or files or faults):
        text = _("Done.") if answer["status"] == "done" else _("The skill failed without saying why.")
    text = storable("\n".join(filter(None, [text, *faults])))
    return Outcome("failed" if faults and not files else answer["status"], text, answer["data"], files)


def _last_printed(printed_file: Path) -> str:
    printed = as_text(printed_file.read_bytes(), errors="replace").strip()
    return printed if len(printed) <= limits.TEXT_CHARACTERS else f"…{printed[-limits.TEXT_CHARACTERS :]}"


def _read_files(paths: list[Path]) -> tuple[dict[str, bytes], list[str]]:
    files: dict[str, bytes] = {}
    faults = []
    for path in paths[: limits.FILES]:
        try:
            files[_unused_name(path, files)] = _read(path, limits.ALL_FILES_BYTES - sum(map(len, files.values())))
        except (SkillError, OSError) as error:
            cause = getattr(error, "strerror", error)
            faults.append(_("%(name)s was not sent: %(cause)s") % {"name": path.name, "cause": cause})
    if len(paths) > limits.FILES:
        counts = {"most": limits.FILES, "count": len(paths)}
        faults.append(_("Only the first %(most)d of %(count)d files are sent.") % counts)
    return files, faults


def _read(path: Path, room: int) -> bytes:
    # Reading a pipe or a device might never end.
    if not path.is_file():
        raise SkillError(_("there is no such file."))
    with path.open("rb") as file:
        content = file.read(limits.FILE_BYTES + 1)
    if not content:
        raise SkillError(_("it is empty, and Feishu takes no empty file."))
    if len(content) > limits.FILE_BYTES:
        raise SkillError(_("it is over Feishu's limit of %d MB.") % (limits.FILE_BYTES // limits.MEGABYTE))
    if len(content) > room:
        raise SkillError(_("one run may send %d MB in all.") % (limits.ALL_FILES_BYTES // limits.MEGABYTE))
    return content


def _unused_name(path: Path, files: dict[str, bytes]) -> str:
    names = [path.name, *(f"{path.stem} ({number}){path.suffix}" for number in range(2, limits.FILES + 1))]
    return next(name for name in map(storable, names) if name not in files)
