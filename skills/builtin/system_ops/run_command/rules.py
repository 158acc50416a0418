from django.utils.translation import gettext as _

from skills.hooks import Review
from skills.kit import SkillError
from skills.machines import fleet
from skills.models import Run
from skills.models.machines import split_command
from skills.running.job import Supplies


def review(run: Run) -> Review:
    if run.shortcut == "list_commands" or _as_listed(run):
        return Review()
    if not run.args["command"].strip():
        raise SkillError(_("Which command shall I run?"))
    return Review(True, _("It is not on the admin's list. The machine's shell will run it exactly as written."))


def supply(run: Run) -> Supplies:
    if run.shortcut == "list_commands":
        return Supplies({"commands": fleet.find(run.machine).commands()})
    return Supplies({"is_confirmed": bool(run.confirmed_at), "listed": _as_listed(run)})


def _as_listed(run: Run) -> list[str] | None:
    """Only an exact match will do: one more argument makes `find` delete and `git` run anything."""
    try:
        arguments = split_command(run.args["command"])
    except ValueError:
        return None
    return arguments if arguments in fleet.find(run.machine).commands() else None
