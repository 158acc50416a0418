import time
from pathlib import Path

from skills.builtin.system_ops import finding
from skills.builtin.system_ops.reach import Reach, explained
from skills.kit import Context, SkillError
from skills.running.words import _

DAY_SECONDS = 24 * 3600


def find_files(context: Context, name: str = "", folder: str = "", days: int | None = None) -> str:
    """按名称查找文件，最新的在前。"""
    if days is not None and days < 1:
        raise SkillError(_("The number of days has to be 1 or more."))
    reach = Reach(context)
    if Path(name).is_absolute() and not folder:
        name, folder = (Path(name).name, str(Path(name).parent)) if _is_pattern(name) else ("", name)
    folders, below = (
        ([_allowed_folder(reach, Path(folder))], "") if Path(folder).is_absolute() else (reach.folders, folder)
    )
    is_named, is_the_folder = finding.ending(name if _is_pattern(name) else f"*{name}*"), finding.ending(below)

    def fits(path: Path) -> bool:
        return is_named(path) and (not Path(below).parts or any(map(is_the_folder, path.parents)))

    found = finding.search(reach, fits, folders, time.time() - days * DAY_SECONDS if days else None)
    words = {"count": found.count, "folders": folder or reach}
    heading = _("Files found in %(folders)s: %(count)d.") if found.count else _("No file in %(folders)s fits.")
    return f"{heading % words}\n{found.listing(context.timezone)}".strip()


def _is_pattern(name: str) -> bool:
    return "*" in name or "?" in name


def _allowed_folder(reach: Reach, path: Path) -> Path:
    folder = reach.resolve(path)
    with explained(path):
        next(folder.iterdir(), None)
    return folder
