"""Finding a log by what people call it: "error log", "nginx 访问日志"."""

import re
import stat
from collections.abc import Callable
from pathlib import Path

from skills.builtin.system_ops import finding
from skills.builtin.system_ops.reach import Reach, kind_is

# The one being written to, and not error.log.1 or error.log.2.gz.
CURRENT_LOG = re.compile(r"(?:log|\.err|\.out|(?:log|日志)[^.]*\.txt|日志|^messages)$", re.I)
NO_LOG = re.compile(r"(?:change|cata|dia|b|back)log(?:\.txt)?$", re.I)
KINDS = [r"(?:std)?err(?:ors?)?|错误|报错|异常", r"access|访问"]


def locate_log(reach: Reach, name: str, timezone: str) -> Path:
    if finding.is_full_path(name):
        folders = reach.within(Path(name))
        if not any(kind_is(stat.S_IFDIR, folder) for folder in folders):
            return Path(name)
        found = finding.search(reach, _is_log, folders)
    elif re.fullmatch(r"[\w -]+", name):
        is_named, is_of_kind = finding.ending(name), _of_kind(reach, name)
        found = finding.search(reach, lambda path: is_named(path) or is_of_kind(path), reach.folders)
    else:
        found = finding.by_name(reach, name)
    return finding.the_one(reach, name, found, timezone)


def _is_log(path: Path) -> bool:
    return bool(CURRENT_LOG.search(path.name)) and not NO_LOG.search(path.name)


def _of_kind(reach: Reach, kind: str) -> Callable[[Path], bool]:
    """Each word has to be in the log's name, or in that of a folder from the allowed one down."""
    words = re.findall(r"[a-z0-9]+|[^\W\x00-\x7f]+", re.sub(r"(?<![a-z])logs?\b|日志|的", " ", kind.lower()))
    spellings = [next((each for each in KINDS if re.fullmatch(each, word)), word) for word in words]
    wanted = [re.compile(_as_a_word(each), re.I) for each in spellings]

    def fits(path: Path) -> bool:
        tops = (folder.parent for folder in reach.folders if path.is_relative_to(folder))
        return _is_log(path) and any(all(each.search(str(path.relative_to(top))) for each in wanted) for top in tops)

    return fits


def _as_a_word(spellings: str) -> str:
    """So that err is in app.err and errlog, but not in terraform.log."""
    return "|".join(rf"(?<![a-z]){each}(?:log)?(?![a-z])" if each.isascii() else each for each in spellings.split("|"))
