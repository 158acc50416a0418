import shlex

from skills.builtin.system_ops import programs
from skills.kit import Context, Result, SkillError
from skills.running.words import _

__all__ = ["list_commands", "run_command"]


def run_command(context: Context, command: str) -> Result:
    """在这台机器上执行下面的命令。"""
    if context.settings["is_confirmed"]:
        ended = programs.run_in_shell(command)
    elif context.settings["listed"]:
        ended = programs.run(*context.settings["listed"])
    else:
        raise SkillError(_("Things have changed since you asked, so I have not run it. Please ask again."))
    heading = _("The command failed, with exit code %d.") % ended.code if ended.code else _("The command has finished.")
    if ended.output == ended.last_output:
        return Result(heading + "\n" + (ended.output or _("It printed nothing.")))
    whole = context.folder / "output.txt"
    whole.write_bytes(ended.output.encode())
    note = _("This is the end of its output. The file holds up to its last 4 MB.")
    return Result(f"{heading}\n{ended.last_output}\n{note}", [whole])


def list_commands(context: Context) -> str:
    """列出不用确认就能运行的命令。"""
    if not (commands := context.settings["commands"]):
        return _(
            "Every command needs confirmation on this machine. "
            "An admin can list some that do not in the console, under Skills > Machines > Allowed commands."
        )
    return "\n".join([_("These run without confirmation:"), *map(shlex.join, commands)])
