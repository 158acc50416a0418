"""What an admin allowed on a run's machine. It is read when the call is made, and again when it starts."""

from pathlib import PurePosixPath, PureWindowsPath

from django.utils.translation import gettext as _

from skills.hooks import Review
from skills.kit import SkillError
from skills.machines import fleet
from skills.models import Run
from skills.running.job import Supplies


def require_folders(run: Run) -> Review:
    if not fleet.find(run.machine).folders():
        text = _(
            "No folder is allowed on machine %(name)s yet. "
            "An admin can allow one in the console, under Skills > Machines > Allowed folders."
        )
        raise SkillError(text % {"name": run.machine})
    return Review()


def supply_folders(run: Run) -> Supplies:
    machine = fleet.find(run.machine)
    return Supplies({"folders": machine.folders(), "commands": machine.commands()})


def require_full_path(path: str) -> None:
    """For a confirmation card, which has to name the file itself. The machine may be of either kind."""
    paths = PurePosixPath(path), PureWindowsPath(path)
    if not any(each.is_absolute() for each in paths) or any(".." in each.parts for each in paths):
        raise SkillError(_("Please give the full path, without “..”, so that it is plain which file you confirm."))
