import re
from typing import Any

from people.deadlines import numerals
from people.models import Person
from skills.builtin.system_ops.grants import require_folders as review
from skills.builtin.system_ops.grants import supply_folders as supply
from skills.machines import fleet

__all__ = ["review", "supply", "understand"]

LONGEST = 400
FLAGS = re.I | re.A
NOT_IN_A_PATH = r"""\s"“”'，。；？！、,;?"""
PATH = re.compile(
    r"""["“](?P<quoted>[^"“”]*[./\\][^"“”]*)["”]"""
    rf"|(?P<bare>(?:(?<![\w.-])(?:[A-Z]:[\\/]|/)[^{NOT_IN_A_PATH}]*?|[\w./\\-]+)\.(?:log|err|out|txt)(?:[.-]\w+)*(?![\w/\\])"
    r"|(?:[A-Z]:|[\w.-]*)(?:[/\\][\w.-]+)+)",
    FLAGS,
)
DRIVE = re.compile(r"(?<![a-z])([a-z])\s*盘", FLAGS)
LOG = re.compile(r"日志|(?<![a-z])logs?(?![a-z])(?! (?:in|out|on to|into)\b)|\btail\b", FLAGS)
ASKS = re.compile(
    r"查|看|[发给]我|发来|发过来|拉一?下|^(?:please |can you |could you )?(?:show|send|get|give|tail|check)\b", FLAGS
)
# These tell of a log, or want something else done with it.
SOMETHING_ELSE = re.compile(
    r"工作日志|更新日志|不[要用必]|别|删|清[空理除]|打包|压缩|每[天日周月]|明天|稍后|回头|已经|正在|我[在会来去先再]|[查看][过了完]"
    r"|[发转]给(?!我)|(?:前|开头|第)\s*[\d一二两三四五六七八九十]+\s*[行条]"
    r"|\b(?:don't|delete|remove|clear|every|tomorrow|first \d+|to (?!me\b|see\b))",
    FLAGS,
)
COUNT = re.compile(r"([\d零一二两三四五六七八九十百千万]+)\s*(?:行|条|lines?\b)|-n\s*(\d+)", FLAGS)
SPOKEN = re.compile(rf"(?:(?P<digit>[一二两三四五六七八九])(?P<unit>[百千]))|{numerals.NUMBER}|\d{{4,9}}")
KIND = re.compile(
    r"(?:(?<![\w.-])(?!(?:error|access)\b)(?P<owner>[a-z][\w-]+)\s*(?:服务)?的?\s*)??"
    r"(?:(?P<error>errors?|错误|报错|异常)|(?P<access>access|访问))?[\s_-]*(?:日志|(?<![a-z])logs?(?![a-z]))",
    FLAGS,
)
NO_OWNER = re.compile(r"the|my|me|our|of|its|last|latest|recent|lines?|server|service|show|send|get|tail|check", FLAGS)


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    if len(text) > LONGEST or not LOG.search(text):
        return None
    paths = [match["quoted"] or match["bare"] for match in PATH.finditer(text)]
    words = PATH.sub(" … ", text)
    counts = [_number(match[1] or match[2]) for match in COUNT.finditer(words)]
    is_asked_for = ASKS.search(words) or (counts and re.search(r"最后|最近|\blast\b", words, FLAGS))
    if not is_asked_for or SOMETHING_ELSE.search(words):
        return None
    paths = paths or [f"{letter.upper()}:\\" for letter in DRIVE.findall(words)] or _kinds(words)
    if len(paths) != 1 or len(counts) > 1 or None in counts:
        return None
    return "tail_log", {"path": paths[0]} | ({"lines": counts[0]} if counts else {})


def _number(numeral: str) -> int | None:
    if not (match := SPOKEN.fullmatch(numeral)):
        return None
    return numerals.number(match["digit"] or numeral) * {"百": 100, "千": 1000, None: 1}[match["unit"]]


def _kinds(words: str) -> list[str]:
    """Such as "nginx error log". The name of a machine is not part of it."""
    kinds = set()
    for match in KIND.finditer(words):
        owner = match["owner"] or ""
        is_no_owner = NO_OWNER.fullmatch(owner) or (owner and fleet.named_in(words).lower() == owner.lower())
        kind = "error" if match["error"] else "access" if match["access"] else ""
        kinds.add(" ".join(filter(None, ["" if is_no_owner else owner, kind, "log"])))
    return list(kinds - {"log"} or kinds)
