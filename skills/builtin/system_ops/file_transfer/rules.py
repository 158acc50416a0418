import hashlib
from pathlib import PureWindowsPath

from django.utils.translation import gettext as _

from skills import attachments
from skills.builtin.system_ops import grants
from skills.builtin.system_ops.file_transfer.implementation import UPLOAD
from skills.builtin.system_ops.text import size_in_words
from skills.hooks import Review
from skills.kit import SkillError
from skills.models import Run
from skills.running.job import Supplies
from skills.trust import is_steered


def review(run: Run) -> Review:
    grants.require_folders(run)
    if run.shortcut == "get_file":
        return Review()
    if run.args["overwrite"]:
        grants.require_full_path(run.args["path"])
    if run.args["overwrite"] or run.confirmed_at or is_steered(run):
        return Review(True, _describe(run, *_sent_by(run)))
    return Review()


def supply(run: Run) -> Supplies:
    supplies = grants.supply_folders(run)
    if run.shortcut == "get_file":
        return supplies
    name, content = _sent_by(run)
    if run.confirmed_at and _describe(run, name, content) != run.details:
        raise SkillError(_("Things have changed since you asked, so I have not run it. Please ask again."))
    return Supplies(supplies.settings | {"name": name}, {UPLOAD: content})


def _sent_by(run: Run) -> tuple[str, bytes]:
    if (sent := attachments.meant_by(run.request)) is None:
        raise SkillError(_("Please send me the file first, and then tell me where to put it."))
    # The sender chose the name, so folders in it, with either kind of slash, count for nothing.
    name = "".join(filter(str.isprintable, PureWindowsPath(sent[0]).name))
    return name if name.strip(". ") else UPLOAD, sent[1]


def _describe(run: Run, name: str, content: bytes) -> str:
    """With its checksum, so that a file sent after the card cannot take its place."""
    words = {"name": name, "size": size_in_words(len(content)), "digest": hashlib.sha256(content).hexdigest()[:16]}
    described = _("The file you sent: %(name)s (%(size)s, SHA-256 %(digest)s…)") % words
    return described + "\n" + _("A file of the same name there will be lost.") if run.args["overwrite"] else described
