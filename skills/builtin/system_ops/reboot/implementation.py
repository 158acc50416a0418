import platform

from skills.builtin.system_ops import programs
from skills.kit import SkillError
from skills.running.words import _

# The system keeps the timer, and the minute lets this answer arrive first.
IN_A_MINUTE = {"Windows": ["shutdown", "/r", "/t", "60"]}
CANCEL = {"Windows": "shutdown /a", "Linux": "shutdown -c"}


def reboot() -> str:
    """一分钟后重启整台机器，上面没有保存的工作会丢失。"""
    system = platform.system()
    ended = programs.run(*IN_A_MINUTE.get(system, ["shutdown", "-r", "+1"]))
    if ended.code:
        text = _("The system refused to reboot, with exit code %d. Qinghai's account may lack the right.") % ended.code
        raise SkillError(f"{text}\n{ended.last_output}".strip())
    text = _("The machine will reboot in one minute.")
    if system in CANCEL:
        text += "\n" + _("To call it off, on the same machine: /run_command %s") % CANCEL[system]
    return text
