from pathlib import Path

from skills.builtin.system_ops import text
from skills.builtin.system_ops.reach import Reach
from skills.builtin.system_ops.tail_log.errors import findings
from skills.builtin.system_ops.tail_log.kinds import locate_log
from skills.kit import Context, Result, SkillError
from skills.running.words import _

MOST_LINES = 5000
ROOM_FOR_THE_MODEL = 8000
LONGEST_LINE = 500


def tail_log(context: Context, path: str, lines: int = 50) -> Result:
    """把日志的最后若干行作为文件发给对方，并统计其中的报错。"""
    if not 1 <= lines <= MOST_LINES:
        raise SkillError(_("I can take from 1 to %d lines.") % MOST_LINES)
    reach = Reach(context)
    log = locate_log(reach, path, context.timezone)
    with reach.open(log) as file:
        window = text.tail(file, lines)
    last = window.lines[-lines:]
    text.require_text(last, log)
    if not last and not window.is_cut:
        return Result(_("%(path)s is empty.") % {"path": log})
    report = [_("Last lines of %(path)s: %(count)d.") % {"path": log, "count": len(last)}]
    if window.is_cut and len(last) == len(window.lines):
        report.append(_("I read only its last %s.") % text.size_in_words(text.WINDOW_BYTES))
    shown = _for_the_model(last)
    data = {"path": str(log), "lines": shown, "earlier_lines_only_in_the_file": len(last) - len(shown)}
    return Result("\n".join([*report, *text.damage_in(last), *findings(last)]), [_as_file(context, log, last)], data)


def _as_file(context: Context, log: Path, lines: list[str]) -> Path:
    excerpt = context.folder / f"{log.stem[:60]}-last-{len(lines)}.log"
    excerpt.write_bytes("\n".join(lines).encode() + b"\n")
    return excerpt


def _for_the_model(lines: list[str]) -> list[str]:
    shown, room = [], ROOM_FOR_THE_MODEL
    for line in reversed(lines):
        shown.append(text.clipped(line, LONGEST_LINE))
        # As JSON, each also costs its quotes and a comma.
        if (room := room - len(shown[-1]) - 4) < 0:
            break
    return shown[::-1]
