import platform
import re

from skills.builtin.system_ops import programs
from skills.kit import OutcomeUnknown, SkillError
from skills.running.words import _

# No leading hyphen, wildcard, slash, quote or space. SQL Server's services have a $ in their names.
NAME = re.compile(r"\w[\w.@:$-]{0,199}", re.ASCII)


def restart_service(name: str) -> str:
    """重启这个服务，期间它会中断。"""
    require_name(name)
    restart, check = _commands(name)
    ended = programs.run(*restart)
    if ended.code:
        text = _("Restarting %(name)s failed, with exit code %(code)d. The service may now be stopped.")
        raise SkillError(f"{text % {'name': name, 'code': ended.code}}\n{ended.last_output}".strip())
    try:
        state = programs.run(*check) if check else None
    except SkillError as error:
        raise OutcomeUnknown(str(error)) from error
    if state and state.code:
        text = _("%(name)s was restarted, but is not running now: %(state)s")
        raise SkillError(text % {"name": name, "state": state.last_output})
    return _("%(name)s has been restarted.") % {"name": name}


def require_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise SkillError(_("“%s” is not the name of a service. Give just one name, such as nginx.") % name)


def _commands(name: str) -> tuple[list[str], list[str]]:
    """One that restarts it, and perhaps one that fails unless it is running."""
    if platform.system() == "Windows":
        script = f"Restart-Service -Name '{name}' -ErrorAction Stop"
        return ["powershell", "-NoProfile", "-NonInteractive", "-Command", script], []
    if platform.system() == "Darwin":
        return ["launchctl", "kickstart", "-k", f"system/{name}"], []
    # With its ending, or "poweroff.target" would be a name too.
    unit = f"{name.removesuffix('.service')}.service"
    return ["systemctl", "--no-ask-password", "restart", "--", unit], ["systemctl", "is-active", "--", unit]
