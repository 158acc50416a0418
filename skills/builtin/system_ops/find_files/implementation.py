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
        is_file = finding.is_pattern(name) or any(each.is_file() for each in reach.within(Path(name)))
        name, folder = (Path(name).name, str(Path(name).parent)) if is_file else ("", name)
    folders, below = (_searchable(reach, Path(folder)), "") if Path(folder).is_absolute() else (reach.folders, folder)
    is_named, is_the_folder = finding.ending(name if finding.is_pattern(name) else f"*{name}*"), finding.ending(below)

    def fits(path: Path) -> bool:
        return is_named(path) and (not Path(below).parts or any(map(is_the_folder, path.parents)))

    found = finding.search(reach, fits, folders, int(time.time()) - days * DAY_SECONDS if days else None)
    words = {"count": found.count, "folders": below or ", ".join(map(str, folders))}
    heading = _("Files found in %(folders)s: %(count)d.") if found.count else _("No file in %(folders)s fits.")
    return f"{heading % words}\n{found.listing(context.timezone)}".strip()


def _searchable(reach: Reach, path: Path) -> list[Path]:
    """A walk says nothing of a folder that is missing or locked."""
    folders = reach.within(path)
    for folder in folders:
        with explained(folder):
            next(folder.iterdir(), None)
    return folders
